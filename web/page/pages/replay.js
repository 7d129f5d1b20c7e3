// `/m/ID`: a finished match.

import { get } from "../api.js";
import { botWorker } from "../bot.js";
import { button, h, messageOf, setText } from "../dom.js";
import { ReplayGame, mostReplayBytes } from "../local.js";
import { lasting } from "../memory.js";
import { ChartPanel } from "../parts/chart.js";
import { listenForMoveKeys } from "../parts/controls.js";
import { isForGame } from "../parts/keyboard.js";
import { pauseWhenUnseen } from "../parts/pausing.js";
import { publicLink, publicOrigin } from "../parts/public-link.js";
import { RaceScreen } from "../parts/race.js";
import { GameLoop, now } from "../game-loop.js";
import { saveFile } from "../parts/save-file.js";
import { isCovering } from "../router.js";
import { orProblem, problemPage } from "./problem.js";
import { startVisit } from "./visit.js";

/** @import * as T from "../generated/types.js" */

/** @param {string | File} source A match's id, or a file that was saved. @param {AbortSignal} leaving */
export function replayPage(source, leaving) {
  const id = typeof source === "string" ? source : null;
  const open = (/** @type {string} */ text, origin = "") =>
    watch(new ReplayGame(text, id !== null, lasting.get("token"), now()), id, text, origin, leaving);
  return orProblem(leaving, async () => {
    if (!(source instanceof File)) {
      return open(...(await Promise.all([get(`/api/matches/${id}`, leaving), publicOrigin(leaving)])));
    }
    try {
      open(await source.slice(0, mostReplayBytes() + 1).text());
    } catch (error) {
      problemPage(`That file cannot be used: ${messageOf(error)}.`);
    }
  });
}

/** A clicked button would keep the focus, and take Space for itself. @param {MouseEvent} event */
function keepFocusOffButtons(event) {
  if (!(event.target instanceof Element && event.target.closest("button:not(dialog *)"))) return;
  event.preventDefault();
  document.querySelector("main")?.focus({ preventScroll: true });
}

/** @param {ReplayGame} game @param {string | null} id @param {string} text @param {string} origin @param {AbortSignal} leaving */
function watch(game, id, text, origin, leaving) {
  /** @type {{ race: RaceScreen, chart: ChartPanel } | undefined} */
  let parts;
  const speed = h("span", { class: "speed", "aria-live": "polite" });
  const loop = new GameLoop(game, draw, leaving);
  const showMark = (/** @type {number} */ index) => (game.showMark(index, now()), loop.update(), scrollTo(0, 0));

  /** @param {string} analysis */
  function report(analysis) {
    game.report(analysis, now());
    if (JSON.parse(analysis).done) parts?.chart.show(JSON.parse(game.chart()));
    loop.update();
  }
  function analyse() {
    report(JSON.stringify({ percent: 0 }));
    think("analyse", text);
  }
  const think = botWorker(report, () => report(JSON.stringify("failed")), analyse, leaving);

  /** @type {import("../parts/controls.js").Player} */
  const player = {
    press: (_, dir) => loop.press(0, dir),
    act(action) {
      if (action === "analyse") {
        analyse();
      } else if (action === "save") {
        saveFile(game.fileName(), text);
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
      publicLink(`${origin}/m/${id}`, "Replay link"),
    );
    addEventListener("keydown", onKey, { signal: leaving });
    addEventListener("mousedown", keepFocusOffButtons, { signal: leaving });
    const race = new RaceScreen(screen, player, leaving, {
      kind: "replay",
      tools: [transport, isCovering() && button("Back to the result", () => history.back())],
      below: [chart.element, id && share],
    });
    listenForMoveKeys(player, leaving);
    return { race, chart };
  }

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    if (event.key === "Escape" && isForGame(event) && isCovering() && !event.repeat) history.back();
    if (event.key !== " " || !isForGame(event) || event.target instanceof HTMLButtonElement) return;
    event.preventDefault();
    player.act("play");
  }

  /** @param {T.View} view */
  function draw(view) {
    const { screen } = view;
    if (screen.kind !== "race" || !screen.transport) return;
    parts ??= build(screen, screen.transport.length_ms);
    parts.race.show(view, screen);
    parts.chart.moveTo(screen.transport, screen.clock);
    setText(speed, screen.transport.speed);
  }
  pauseWhenUnseen(game, loop);
  loop.update();
}
