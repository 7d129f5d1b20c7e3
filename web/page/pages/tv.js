// `/tv`, for streams. It needs no click: it follows one room, or goes from one public match to the next.

import { get, pause } from "../api.js";
import { describeLive, parseInvitation } from "../core.js";
import { h, messageOf } from "../dom.js";
import { OnlineLoop } from "../online.js";
import { RaceScreen } from "../parts/race.js";
import { show } from "../parts/shell.js";
import { problemPage } from "./problem.js";

const RETRY_MS = 2000;
/** Slow enough for a wrong code never to use up the address's guesses. */
const ROOM_RETRY_MS = 10_000;
const RESULT_MS = 5000;
const ANSWER_MS = 10_000;

const mostWatched = async () => describeLive(await get("/api/live", AbortSignal.timeout(ANSWER_MS))).featured;

/** @param {URLSearchParams} query @param {AbortSignal} leaving */
export async function tvPage(query, leaving) {
  const kind = query.has("transparent") ? "game stream clear" : "game stream";
  const notice = (/** @type {string} */ text) => {
    if (document.querySelector(".notice")?.textContent === text) return;
    show(kind, "TV", h("main", { class: "notice" }, h("h1", {}, text)));
  };
  let room;
  try {
    room = query.has("room") ? parseInvitation(query.get("room") ?? "").code : null;
  } catch (error) {
    return problemPage(messageOf(error));
  }
  while (!leaving.aborted) {
    const code = room ?? (await mostWatched().catch(() => null));
    if (leaving.aborted) return;
    if (code) await watch(code, room !== null, kind, notice, leaving);
    else notice("Waiting for the next match");
    await pause(room ? ROOM_RETRY_MS : code ? 200 : RETRY_MS);
  }
}

/**
 * Resolves when it is time to move on.
 * @param {string} code @param {boolean} stay @param {"game stream" | "game stream clear"} kind
 * @param {(text: string) => void} notice @param {AbortSignal} leaving
 */
function watch(code, stay, kind, notice, leaving) {
  const watching = new AbortController();
  const stop = () => watching.abort();
  leaving.addEventListener("abort", stop, { signal: watching.signal });
  const done = new Promise((resolve) => watching.signal.addEventListener("abort", resolve));
  /** @type {RaceScreen | undefined} */
  let race;
  let moveOn = 0;
  /** @param {import("../generated/types.js").View} view */
  function draw(view) {
    const { screen } = view;
    if (screen.kind === "race") {
      race ??= new RaceScreen(screen, loop, watching.signal, { kind });
      race.show({ ...view, offers: [] }, screen);
      if (!stay && (screen.stage.kind === "over" || screen.is_deserted)) moveOn ||= setTimeout(stop, RESULT_MS);
    } else if (screen.kind === "lobby") {
      notice(screen.status);
    } else if (screen.kind === "failed") {
      // The server's words would put the code on air.
      if (stay) notice("The room is not open");
      stop();
    }
  }
  const loop = new OnlineLoop({ kind: "watch", code }, draw, watching.signal);
  loop.update();
  return done;
}
