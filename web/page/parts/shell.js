// The frame around every page.

import { fill, h, picture } from "../dom.js";
import { lasting } from "../memory.js";
import { toastElement } from "./toast.js";

/** @import { Child } from "../dom.js" */

const SPEAKER = "M4 9v6h4l5 4V5L8 9z";
const ICONS = {
  sound: `${SPEAKER}M16 9a4 4 0 0 1 0 6M18.5 6.5a8 8 0 0 1 0 11`,
  muted: `${SPEAKER}M17 10l4 4M21 10l-4 4`,
  moon: "M20 14.5A8 8 0 0 1 9.5 4 8 8 0 1 0 20 14.5z",
};

const isDark = () =>
  (lasting.get("theme") ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "")) === "dark";
export const isMuted = () => lasting.get("muted") === "true";

export function applyTheme() {
  document.documentElement.dataset.theme = lasting.get("theme") ?? "";
}

/** @param {string} label @param {() => boolean} isOn @param {(on: boolean) => void} set @param {(on: boolean) => string} icon */
function toggle(label, isOn, set, icon) {
  const element = h("button", { type: "button", class: "icon", "aria-label": label, title: label });
  const draw = () => {
    element.setAttribute("aria-pressed", String(isOn()));
    fill(element, picture(icon(isOn()), "0 0 24 24"));
  };
  element.onclick = () => {
    set(!isOn());
    applyTheme();
    draw();
  };
  draw();
  return element;
}

/**
 * Replaces the page. A `game` page fills the window and never scrolls.
 * @param {"sheet" | "replay" | "game" | "game stream" | "game stream clear"} kind
 * @param {string} title
 * @param {HTMLElement} main
 * @param {Child[]} inHeader
 */
export function show(kind, title, main, ...inHeader) {
  const header = h(
    "header",
    { class: "top" },
    h("a", { href: "/", class: "brand", "aria-label": "race2048 home" }, h("span", {}, "race"), h("span", {}, "2048")),
    h("div", { class: "top-middle" }, ...inHeader),
    toggle(
      "Mute",
      isMuted,
      (on) => lasting.set("muted", String(on)),
      (on) => (on ? ICONS.muted : ICONS.sound),
    ),
    toggle(
      "Dark theme",
      isDark,
      (on) => lasting.set("theme", on ? "dark" : "light"),
      () => ICONS.moon,
    ),
  );
  document.documentElement.className = kind;
  document.title = title ? `${title} · race2048` : "race2048";
  fill(document.body, header, main, toastElement);
  scrollTo(0, 0);
  // So that a screen reader starts on the new page.
  main.tabIndex = -1;
  (main.querySelector("[autofocus]") ?? /** @type {any} */ (main)).focus({ preventScroll: true });
}

/** A page of one card. @param {string} title @param {Child[]} children */
export function showCard(title, ...children) {
  show(
    "sheet",
    title,
    h("main", { class: "narrow" }, h("section", { class: "card" }, h("h1", {}, title), ...children)),
  );
}

/** A modal dialog, which is removed when it closes. The window gets a `dialogopen` event. @param {string} title @param {Child[]} children */
export function openDialog(title, ...children) {
  const close = h("button", { type: "button", class: "icon", "aria-label": "Close", onclick: () => dialog.close() });
  close.append(picture("M6 6l12 12M18 6L6 18", "0 0 24 24"));
  const heading = h("div", { class: "heading" }, h("h2", {}, title), close);
  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog",
    { class: "card", "aria-label": title, onclose: () => dialog.remove() },
    heading,
    ...children,
  );
  document.body.append(dialog);
  dialog.showModal();
  dialog.scrollTop = 0;
  dispatchEvent(new Event("dialogopen"));
  return dialog;
}

/** Returns how to put a call in place of the page's title, and with `null` take it away again. */
export function summoner() {
  let [usual, shown] = ["", ""];
  return (/** @type {string | null | undefined} */ summons) => {
    if (document.title !== shown) usual = document.title;
    shown = summons ?? usual;
    if (document.title !== shown) document.title = shown;
  };
}
