// `/duel`: two players on this device, with no server.

import { randomBytes } from "../core.js";
import { button, h } from "../dom.js";
import { DuelGame } from "../local.js";
import { lasting } from "../memory.js";
import { onThisLayout } from "../parts/keyboard.js";
import { pauseWhenUnseen } from "../parts/pausing.js";
import { RaceScreen } from "../parts/race.js";
import { askForRules } from "../parts/rules-form.js";
import { keepSaved } from "../parts/saving.js";
import { redirect } from "../router.js";
import { GameLoop, now } from "../game-loop.js";

/** @import { Choice } from "../parts/rules-form.js" */

/** The duel saved on `seed`, unless it has other `rules`. @param {string | null} seed @param {Choice["rules"]} [rules] */
const open = (seed, rules) =>
  new DuelGame(lasting.get(DuelGame.slot(seed)), rules && JSON.stringify(rules), seed, randomBytes());

/** @param {Choice} choice */
function warn({ rules, seed }) {
  const saved = open(seed);
  const warning = saved.warning(JSON.stringify(rules));
  saved.free();
  return warning;
}

/** @param {Choice} choice */
function start({ rules, seed }) {
  const game = open(seed, rules);
  // Someone who starts a duel wants to play, not to see the last result.
  game.act(JSON.stringify("rematch"), now());
  lasting.set(DuelGame.slot(seed), game.save(now()) ?? null);
  redirect(seed === null ? "/duel" : `/duel?${new URLSearchParams({ seed })}`);
}

/** @param {URLSearchParams} query @param {AbortSignal} leaving */
export function duelPage(query, leaving) {
  const seed = query.get("seed") || null;
  const game = open(seed);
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
    askForRules("New duel", "Start", { rules: JSON.parse(game.rules()), seed }, start, warn),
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
      screen.sides.forEach((side, index) => (side.status ??= onThisLayout(view.help.keys[index][0])));
    race.show(view, screen);
    save();
  }
  const loop = new GameLoop(game, draw, leaving);
  pauseWhenUnseen(game, loop);
  loop.update();
}
