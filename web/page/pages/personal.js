// Taking one's data from the server, and erasing it there.

import { get } from "../api.js";
import { button, h, messageOf } from "../dom.js";
import { becomePlayer } from "../identity.js";
import { erasureWarning } from "../local.js";
import { lasting } from "../memory.js";
import { saveFile } from "../parts/save-file.js";
import { openDialog, showCard } from "../parts/shell.js";
import { problemDialog } from "./problem.js";

/** @param {string} token @param {AbortSignal} leaving */
export function dataButtons(token, leaving) {
  /** @param {() => Promise<void>} work @returns {() => unknown} */
  const attempt = (work) => () =>
    work().catch((error) => leaving.aborted || problemDialog(messageOf(error), attempt(work)));

  async function download() {
    const data = JSON.parse(await get("/api/me/data", leaving, token));
    while (data.next !== null) {
      const page = JSON.parse(await get(`/api/me/data?before=${data.next}`, leaving, token));
      data.matches.push(...page.matches);
      data.next = page.next;
    }
    saveFile("race2048-my-data.json", JSON.stringify(data, null, 2));
  }

  async function erase() {
    document.querySelector("dialog")?.close();
    await get("/api/me", undefined, token, { method: "DELETE" });
    for (const key of ["name", "unsent"]) lasting.set(key, null);
    // This also takes the cookie back. If it fails, the next visit does.
    await becomePlayer(null).catch(() => {});
    showCard("You are erased", h("a", { href: "/", class: "button" }, "Home"));
  }

  function ask() {
    const keep = h(
      "button",
      { type: "button", class: "primary", autofocus: true, onclick: () => dialog.close() },
      "Keep me",
    );
    const choices = h("div", { class: "row even" }, button("Yes, erase me", attempt(erase)), keep);
    const dialog = openDialog("Erase yourself?", h("p", {}, erasureWarning()), choices);
  }

  return h("div", { class: "row" }, button("Download my data", attempt(download)), button("Erase me", ask));
}
