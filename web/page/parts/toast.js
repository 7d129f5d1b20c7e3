// A message that lies over whichever page is shown, and interrupts nothing.

import { button, fill, h } from "../dom.js";

const SHOWN_MS = 15_000;

export const toastElement = h("div", { class: "toast", role: "status" });

/** @param {string} text */
export function toast(text) {
  const dismiss = () => fill(toastElement);
  fill(toastElement, h("p", {}, text), button("OK", dismiss));
  setTimeout(dismiss, SHOWN_MS);
}
