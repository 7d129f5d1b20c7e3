// Two boards and what lies between them: for a player, a spectator, or two players on one device.

import { fill, h, setText } from "../dom.js";
import { Offers, listenForMoveKeys, listenForSwipes } from "./controls.js";
import { fitted } from "./fitted.js";
import { helpButton } from "./help.js";
import { show } from "./shell.js";
import { Side } from "./side.js";
import { sounds } from "./sound.js";

/** @import { Player } from "./controls.js" */
/** @import { Child } from "../dom.js" */
/** @import { RaceView, ResultView, View } from "../generated/types.js" */

/**
 * @typedef {object} Extras
 * @property {"game" | "replay" | "game stream" | "game stream clear"} [kind]
 * @property {Child[]} [below] The rest of a page that scrolls.
 * @property {Child[]} [tools] Always beside the clock.
 * @property {(result: ResultView) => Child[]} [afterResult]
 */

export class RaceScreen {
  #title = h("h1");
  #facts = h("span", { class: "facts" });
  #clock = h("div", { class: "clock", role: "timer" });
  #lead = h("div", { class: "lead" });
  #series = h("div", { class: "series" });
  #alert = fitted(h("div", { class: "alert" }));
  #result = h("div", { class: "result" });
  #rematch = h("div", { class: "rematch", role: "status" });
  #after = h("div", { class: "after" });
  #announcement = h("div", { class: "unseen", role: "alert" });
  #stage = "";
  #verdict = "";
  /** @type {View["help"]} */
  #help = { keys: [], touch: null, rules: [] };

  /** @param {RaceView} race @param {Player} player @param {AbortSignal} leaving @param {Extras} extras */
  constructor(race, player, leaving, extras = {}) {
    const here = race.players_here;
    this.extras = extras;
    this.sides = race.sides.map(
      (side, index) => new Side(Math.sqrt(side.board.length), index < here, here === 1 && index === 1),
    );
    this.offers = new Offers(player, leaving);
    if (here) listenForMoveKeys(player, leaving);
    const standing = h("div", { class: "standing" }, this.#clock, this.#lead, this.#series);
    const buttons = h("div", { class: "buttons" }, this.offers.element, ...(extras.tools ?? []));
    const middle = h(
      "div",
      { class: "middle" },
      standing,
      this.#result,
      this.#rematch,
      this.#alert,
      buttons,
      this.#after,
    );
    const [first, second] = this.sides.map((side) => side.element);
    this.main = h(
      extras.below ? "div" : "main",
      { class: `race for-${here}` },
      first,
      middle,
      second,
      this.#announcement,
    );
    if (here) listenForSwipes(this.main, (start) => this.#aim(start), player);

    show(
      extras.kind ?? "game",
      race.title,
      extras.below ? h("main", {}, this.main, ...extras.below) : this.main,
      this.#title,
      this.#facts,
      helpButton(() => this.#help, leaving, this.offers),
    );
  }

  /** @param {View} view @param {RaceView} race */
  show(view, race) {
    const { stage } = race;
    const count = stage.kind === "countdown" ? String(stage.seconds) : null;
    this.sides.forEach((side, index) => side.show(race.sides[index], count ?? race.sides[index].banner));
    this.#help = view.help;
    setText(this.#title, race.title);
    setText(this.#facts, view.facts.join(" · "));
    setText(this.#clock, race.clock);
    this.#clock.classList.toggle("hurry", race.hurry);
    setText(this.#lead, race.lead);
    setText(this.#series, race.series);
    this.#showAlert(view.alert);
    setText(this.#rematch, stage.kind === "over" ? stage.rematch : "");
    this.offers.show(view.offers, stage.kind !== "over");
    if (this.#stage !== stage.kind + count) this.#enter(race, count);
    if (race.stage.kind === "over") this.#showResult(race.stage);
  }

  /** A countdown in an alert is read out once, not every second. @param {string | null} alert */
  #showAlert(alert) {
    const gist = (/** @type {string | null} */ text) => text?.replace(/\d+/g, "") ?? "";
    if (alert && gist(alert) !== gist(this.#alert.textContent)) setText(this.#announcement, alert);
    if (!alert && this.#alert.textContent) setText(this.#announcement, "");
    setText(this.#alert, alert);
    this.main.classList.toggle("alerting", Boolean(alert));
  }

  /** @param {RaceView} race @param {string | null} count */
  #enter({ stage, players_here }, count) {
    const isFirst = this.#stage === "";
    this.#stage = stage.kind + count;
    this.main.dataset.stage = stage.kind;
    if (!count) document.querySelector("dialog")?.close();
    if (stage.kind !== "over") {
      fill(this.#result);
      fill(this.#after);
      setText(this.#announcement, count ?? (stage.kind === "playing" ? "Go!" : this.#alert.textContent));
      if (count && players_here) sounds.count();
      return;
    }
    this.#verdict = "";
    fill(this.#after, ...(this.extras.afterResult?.(stage) ?? []));
    if (players_here && !isFirst) (stage.mood === "lost" ? sounds.ended : sounds.won)();
  }

  /** It changes if a player is renamed or erased. @param {ResultView} result */
  #showResult({ headline, reason, mood, ratings, caveats, fair, fairness }) {
    const verdict = [headline, reason, ratings, ...caveats].join();
    if (verdict === this.#verdict) return;
    this.#verdict = verdict;
    fill(
      this.#result,
      h("h2", { class: mood }, headline),
      h("p", {}, reason),
      ratings && h("b", {}, ratings),
      ...caveats.map((caveat) => h("p", { class: "caveat" }, caveat)),
      fairness && h("p", { class: fair ? "fair" : "problem" }, fairness),
    );
    setText(this.#announcement, `${headline} ${reason}`);
  }

  /** A swipe belongs to the board that is nearer to where it began. @param {PointerEvent} start */
  #aim({ clientX, clientY }) {
    const [first, second] = this.sides.map(({ element }) => {
      const { x, y, width, height } = element.getBoundingClientRect();
      return Math.hypot(x + width / 2 - clientX, y + height / 2 - clientY);
    });
    const side = Number(second < first);
    return { side, turned: side === 0 && this.main.classList.contains("tabletop") };
  }
}
