// A visit to the server: the queue, a room, its matches and their results.

import { presets, tileStyle } from "../core.js";
import { button, h, ruleList, setText } from "../dom.js";
import { OnlineLoop, practiceSlot } from "../online.js";
import { Offers } from "../parts/controls.js";
import { confirmName, nameField } from "../parts/name.js";
import { practiceScreen } from "../parts/practice.js";
import { publicLink } from "../parts/public-link.js";
import { RaceScreen } from "../parts/race.js";
import { keepSaved } from "../parts/saving.js";
import { qrCode, shareBox } from "../parts/share.js";
import { showCard, summoner } from "../parts/shell.js";
import { go, goOver, redirect } from "../router.js";
import { problemPage } from "./problem.js";

/** @import * as T from "../generated/types.js" */
/** @import { Intent } from "../online.js" */

/** From another page, which the back button returns to. @param {Intent} intent */
export const startVisit = (intent) => confirmName() && go("/", (leaving) => visitPage(intent, leaving));

/** `/?queue=PRESET`, so that a reload stays in the queue. @param {URLSearchParams} query @param {AbortSignal} leaving */
export function queuePage(query, leaving) {
  const chosen = presets().find(({ preset }) => preset === query.get("queue"));
  return chosen ? visitPage({ kind: "queue", preset: chosen.preset }, leaving, true) : redirect("/");
}

/** @param {Intent} intent @param {AbortSignal} leaving @param {boolean} [isUnasked] */
export function visitPage(intent, leaving, isUnasked) {
  /** @type {{ key: string, ending: AbortController, update: (view: T.View) => void }} */
  let shown = { key: "", ending: new AbortController(), update: () => {} };
  const summon = summoner();
  /** The replay that is shown over its result, while the connection and so the series go on. @type {string | undefined} */
  let covering;
  leaving.addEventListener("abort", () => shown.ending.abort());

  /** @param {string} id */
  function watchReplay(id) {
    shown.ending.abort();
    [shown.key, covering] = ["", id];
    goOver(`/m/${id}`).addEventListener("abort", () => ((covering = undefined), loop.update()));
  }

  /** @param {T.View} view */
  function draw(view) {
    const { screen, address, summons } = view;
    if (covering !== undefined) {
      const hasMovedOn = screen.kind !== "race" || screen.stage.kind !== "over" || screen.stage.replay !== covering;
      if (covering && hasMovedOn && screen.kind !== "failed") {
        covering = "";
        history.back();
      }
      return summon(summons);
    }
    const key = JSON.stringify([screen.kind, address, screen.kind === "lobby" && screen.status]);
    if (key !== shown.key) {
      shown.ending.abort();
      const ending = new AbortController();
      if (address) history.replaceState(null, "", address);
      shown = { key, ending, update: build(view, loop, watchReplay, ending.signal) };
    }
    summon(summons);
    shown.update(view);
  }

  const loop = new OnlineLoop(intent, draw, leaving, isUnasked);
  loop.update();
}

/**
 * Shows a new screen, and returns how to keep it up to date.
 * @param {T.View} first @param {OnlineLoop} loop @param {(id: string) => void} watchReplay @param {AbortSignal} ending
 * @returns {(view: T.View) => void}
 */
function build({ screen, help, offers }, loop, watchReplay, ending) {
  switch (screen.kind) {
    case "race": {
      /** @param {string} name */
      const rename = (name) => loop.rename(name);
      /** @type {string | null | undefined} */
      let replay;
      /** @type {import("../parts/controls.js").Player} */
      const player = {
        press: (side, dir) => loop.press(side, dir),
        act: (action) => (action === "watch_replay" && replay ? watchReplay(replay) : loop.act(action)),
      };
      const race = new RaceScreen(screen, player, ending, {
        afterResult: (result) => ((replay = result.replay), [screen.players_here > 0 && nameField(rename)]),
      });
      return (view) => void (view.screen.kind === "race" && race.show(view, view.screen));
    }
    case "lobby":
      return waitingCard(screen.status, loop, ending, ...roomDetails(screen), ruleList(help.rules));
    case "queue":
      return waitingCard(screen.status, loop, ending, ruleList(help.rules));
    case "connecting":
      return waitingCard("Connecting", loop, ending);
    case "failed":
      problemPage(
        screen.message,
        ...offers.map(({ label, action }) => button(label, () => loop.act(action), "primary")),
      );
      return () => {};
    case "solo": {
      const save = keepSaved(loop.client, practiceSlot(), ending, () => loop.act("practise"));
      return practiceScreen(Math.sqrt(screen.side.board.length), loop, loop.client, save, ending);
    }
    case "left":
      redirect("/");
      return () => {};
  }
}

/** @param {string} title @param {OnlineLoop} loop @param {AbortSignal} ending @param {import("../dom.js").Child[]} children */
function waitingCard(title, loop, ending, ...children) {
  const [facts, alert] = [h("p", { class: "muted waiting" }), h("p", { class: "alert", role: "alert" })];
  const offers = new Offers(loop, ending);
  showCard(title, facts, ...children, alert, offers.element);
  return (/** @type {T.View} */ view) => {
    const queue = view.screen.kind === "queue" ? [view.screen.waited, view.screen.turnout] : [];
    setText(facts, [...queue, ...view.facts].filter(Boolean).join(" · "));
    setText(alert, view.alert);
    offers.show(view.offers);
  };
}

/** @param {T.LobbyView} room */
function roomDetails({ code, watch_code, inviting, server }) {
  const origin = server ?? location.origin;
  const watching = h(
    "details",
    {},
    h("summary", {}, "A link for watching only"),
    shareBox(`${origin}/r/${watch_code}?watch`, "Watch link"),
  );
  if (!inviting) return [watching];
  const link = `${origin}/r/${code}`;
  const letters = [...code].map((letter, place) => {
    const tile = h("span", {}, letter);
    tile.style.cssText = tileStyle([8, 16, 32, 2048, 128, 4][place]);
    return tile;
  });
  return [
    h("div", { class: "tile-word code", role: "img", "aria-label": `Room code ${[...code].join(" ")}` }, ...letters),
    h("div", { class: "invite" }, qrCode(link), publicLink(link, "Invitation link")),
    watching,
  ];
}
