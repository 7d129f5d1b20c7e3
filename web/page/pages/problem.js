// What is shown when something is slow to come, or does not.

import { Refusal } from "../api.js";
import { button, h, messageOf } from "../dom.js";
import { openDialog, showCard } from "../parts/shell.js";

/** Anything quicker is over before a notice could be read. */
const NOTICE_AFTER_MS = 500;

/** @param {() => unknown} retry */
export const tryAgain = (retry) => button("Try again", retry, "primary");

/** @param {string} message @param {import("../dom.js").Child[]} ways on from here, besides home */
export function problemPage(message, ...ways) {
  const home = h("a", { href: "/", class: "button" }, "Home");
  showCard("Sorry", h("p", { role: "alert" }, message), h("div", { class: "row" }, ...ways, home));
}

/** For a failure that leaves the page usable. @param {string} message @param {() => unknown} retry */
export function problemDialog(message, retry) {
  const again = tryAgain(() => (dialog.close(), retry()));
  const dialog = openDialog("Sorry", h("p", { role: "alert" }, message), again);
}

/**
 * Runs `work`, which ends by showing a page. A wait is announced, and a failure has its cause and, unless it is a
 * `Refusal`, a button that runs `work` again.
 * @param {AbortSignal} leaving
 * @param {() => Promise<unknown>} work
 */
export async function orProblem(leaving, work) {
  const notice = setTimeout(() => leaving.aborted || showCard("Loading…"), NOTICE_AFTER_MS);
  try {
    await work();
  } catch (error) {
    const retry = () => (showCard("Loading…"), orProblem(leaving, work));
    if (!leaving.aborted) problemPage(messageOf(error), !(error instanceof Refusal) && tryAgain(retry));
  } finally {
    clearTimeout(notice);
  }
}
