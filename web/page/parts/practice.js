// One board with undo and hints: on its own page, or while waiting in the queue.

import { botWorker } from "../bot.js";
import { h, setText } from "../dom.js";
import { Offers, listenForMoveKeys, listenForSwipes } from "./controls.js";
import { helpButton } from "./help.js";
import { show } from "./shell.js";
import { Side } from "./side.js";

/** @import * as T from "../generated/types.js" */

/**
 * Shows the screen, and returns how to keep it up to date.
 * @param {number} size
 * @param {import("../game-loop.js").GameLoop} loop
 * @param {{ showHint(board: string, dir: string): void }} game
 * @param {() => void} save
 * @param {AbortSignal} leaving
 * @param {import("../dom.js").Child[]} tools
 */
export function practiceScreen(size, loop, game, save, leaving, ...tools) {
  const [side, title, alert] = [new Side(size, true), h("h1"), h("div", { class: "alert", role: "status" })];
  const facts = h("span", { class: "facts" });
  let board = "";
  /** The board for which a hint is awaited. */
  let asked = "";
  /** @type {T.Help} */
  let help;
  function askForHint() {
    think("hint", (asked = board));
    loop.update();
  }
  /** @param {string} answer */
  function showHint(answer) {
    const [about, dir] = JSON.parse(answer).map((/** @type {unknown} */ part) => JSON.stringify(part));
    game.showHint(about, dir);
    if (about === asked) asked = "";
    loop.update();
  }
  const think = botWorker(showHint, () => ((asked = ""), loop.update()), askForHint, leaving);
  /** @type {import("./controls.js").Player} */
  const player = {
    press: (_, dir) => loop.press(0, dir),
    act: (action) => (action === "hint" ? askForHint() : loop.act(action)),
  };
  const offers = new Offers(player, leaving);
  listenForMoveKeys(player, leaving);
  const buttons = h("div", { class: "buttons" }, offers.element, ...tools);
  const main = h("main", { class: "solo" }, side.element, h("div", { class: "note" }, alert), buttons);
  listenForSwipes(main, () => ({ side: 0, turned: false }), player);
  show(
    "game",
    "Practice",
    main,
    title,
    facts,
    helpButton(() => help, leaving, offers),
  );

  return (/** @type {T.View} */ { screen, ...view }) => {
    if (screen.kind !== "solo") return;
    board = JSON.stringify(screen.side.board);
    side.show(screen.side);
    setText(title, screen.title);
    setText(facts, view.facts.join(" · "));
    setText(alert, asked === board ? "Asking the bot…" : view.alert);
    offers.show(view.offers);
    help = view.help;
    save();
  };
}
