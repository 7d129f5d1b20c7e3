// `/duel`: two players on this device, with no server.

import { randomBytes } from "../core.js";
import { button, h } from "../dom.js";
import { DuelGame } from "../local.js";
import { lasting } from "../memory.js";
import { RaceScreen } from "../parts/race.js";
import { askForRules } from "../parts/rules-form.js";
import { keepSaved } from "../parts/saving.js";
import { redirect } from "../router.js";
import { GameLoop, now } from "../game-loop.js";

/** @param {import("../parts/rules-form.js").Choice} choice */
function start({ rules, seed }) {
  const game = new DuelGame(undefined, JSON.stringify(rules), seed, randomBytes());
  lasting.set(DuelGame.slot(seed), game.save(now()) ?? null);
  redirect(seed === null ? "/duel" : `/duel?${new URLSearchParams({ seed })}`);
}

/** @param {URLSearchParams} query @param {AbortSignal} leaving */
export function duelPage(query, leaving) {
  const seed = query.get("seed") || null;
  const game = new DuelGame(lasting.get(DuelGame.slot(seed)), undefined, seed, randomBytes());
  const save = keepSaved(game, DuelGame.slot(seed), leaving);
  /** @type {RaceScreen | undefined} */
  let race;

  const tabletop = h("button", { type: "button", onclick: () => turn(lasting.get("tabletop") !== "true") }, "Tabletop");
  /** @param {boolean} on */
  function turn(on) {
    lasting.set("tabletop", String(on));
    tabletop.setAttribute("aria-pressed", String(on));
    race?.main.classList.toggle("tabletop", on);
  }
  const rules = button("Rules", () =>
    askForRules("New duel", "Start", { rules: JSON.parse(game.rules()), seed }, start, game.warning()),
  );

  /** @param {import("../generated/types.js").View} view */
  function draw(view) {
    const { screen } = view;
    if (screen.kind !== "race") return;
    if (!race) {
      race = new RaceScreen(screen, loop, leaving, { tools: [rules, tabletop] });
      turn(lasting.get("tabletop") === "true");
    }
    if (matchMedia("(hover: hover)").matches)
      screen.sides.forEach((side, index) => (side.status ??= view.help.keys[index][0]));
    race.show(view, screen);
    save([screen.stage.kind, screen.sides.map((side) => side.board)]);
  }
  const loop = new GameLoop(game, draw, leaving);
  loop.update();
}
