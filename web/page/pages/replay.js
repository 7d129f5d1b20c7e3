// `/m/ID`: a finished match.

import { get } from "../api.js";
import { botWorker } from "../bot.js";
import { button, h, messageOf, setText } from "../dom.js";
import { ReplayGame, mostReplayBytes } from "../local.js";
import { ChartPanel } from "../parts/chart.js";
import { listenForMoveKeys } from "../parts/controls.js";
import { RaceScreen } from "../parts/race.js";
import { shareBox } from "../parts/share.js";
import { GameLoop, now } from "../game-loop.js";
import { problemPage } from "./problem.js";
import { startVisit } from "./visit.js";

/** @import * as T from "../generated/types.js" */

/** @param {string | File} source A match's id, or a file that was saved. @param {AbortSignal} leaving */
export async function replayPage(source, leaving) {
  const id = typeof source === "string" ? source : null;
  try {
    const text = await (source instanceof File
      ? source.slice(0, mostReplayBytes() + 1).text()
      : get(`/api/matches/${id}`, leaving));
    watch(new ReplayGame(text, id !== null, now()), id, text, leaving);
  } catch (error) {
    if (!leaving.aborted) problemPage(id ? messageOf(error) : `That file cannot be used: ${messageOf(error)}.`);
  }
}

/** @param {ReplayGame} game @param {string | null} id @param {string} text @param {AbortSignal} leaving */
function watch(game, id, text, leaving) {
  /** @type {{ race: RaceScreen, chart: ChartPanel } | undefined} */
  let parts;
  const speed = h("span", { class: "speed", "aria-live": "polite" });
  const loop = new GameLoop(game, draw, leaving);
  const showMark = (/** @type {number} */ index) => (game.showMark(index, now()), loop.update(), scrollTo(0, 0));

  /** @param {string} analysis */
  function report(analysis) {
    game.report(analysis);
    if (!("done" in JSON.parse(analysis))) return loop.update();
    parts?.chart.show(JSON.parse(game.chart()));
    showMark(0);
  }
  const think = botWorker(report, leaving);

  /** @type {import("../parts/controls.js").Player} */
  const player = {
    press: (_, dir) => loop.press(0, dir),
    act(action) {
      if (action === "analyse") {
        report(JSON.stringify({ percent: 0 }));
        think("analyse", text);
      } else if (action === "save") {
        h("a", { href: `/api/matches/${id}`, download: game.fileName() }).click();
      } else if (id && (action === "race_first" || action === "race_second")) {
        startVisit({
          kind: "create",
          rules: {},
          seed: null,
          opponent: { ghost: id, seat: Number(action === "race_second") },
        });
      } else {
        loop.act(action);
      }
    },
  };

  /** @param {T.RaceView} screen @param {number} length */
  function build(screen, length) {
    const chart = new ChartPanel(length, (clock) => (game.seek(clock, now()), loop.update()), showMark);
    chart.show(JSON.parse(game.chart()));
    /** @param {string} symbol @param {string} label @param {T.Dir} dir */
    const control = (symbol, label, dir) => {
      const made = button(symbol, () => player.press(0, dir));
      made.title = label;
      made.setAttribute("aria-label", label);
      return made;
    };
    const steps = [control("‹", "Step back", "left"), control("›", "Step forward", "right")];
    const transport = h(
      "div",
      { class: "row" },
      ...steps,
      control("−", "Slower", "down"),
      speed,
      control("+", "Faster", "up"),
    );
    const share = h(
      "div",
      {},
      h("p", { class: "muted" }, "Whoever opens this link can race either run."),
      shareBox(location.href, "Replay link"),
    );
    listenForMoveKeys(player, leaving);
    addEventListener("keydown", onSpace, { signal: leaving });
    const race = new RaceScreen(screen, player, leaving, {
      kind: "replay",
      tools: [transport],
      below: [chart.element, id && share],
    });
    return { race, chart };
  }

  /** @param {KeyboardEvent} event */
  function onSpace(event) {
    if (event.key !== " " || (event.target instanceof Element && event.target.closest("button, input, dialog"))) return;
    event.preventDefault();
    player.act("play");
  }

  /** @param {T.View} view */
  function draw(view) {
    const { screen } = view;
    if (screen.kind !== "race" || !screen.transport) return;
    parts ??= build(screen, screen.transport.length_ms);
    parts.race.show(view, screen);
    parts.chart.moveTo(screen.transport.position_ms, screen.clock);
    setText(speed, screen.transport.speed);
  }
  loop.update();
}
