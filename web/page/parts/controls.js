// Keys, swipes and buttons.

import { button, fill, h } from "../dom.js";

/** @import { Action, Dir, Offer } from "../generated/types.js" */
/** @typedef {{ press(side: number, dir: Dir): void, act(action: Action): void }} Player */

/** @type {Dir[]} */
const DIRS = ["left", "right", "up", "down"];
/** By physical key, so that neither the layout nor Caps Lock matters. The first row plays the first board of a duel. */
const MOVE_KEYS = [
  ["KeyA", "KeyD", "KeyW", "KeyS"],
  ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"],
  ["KeyH", "KeyL", "KeyK", "KeyJ"],
];
const SWIPE_PIXELS = 18;
/** Longer than a double click. */
const SETTLE_MS = 450;

/** Whether the key is the game's to handle. @param {KeyboardEvent} event */
export function isForGame(event) {
  const isTyping = event.target instanceof Element && event.target.closest("input, select, dialog");
  return !(event.ctrlKey || event.altKey || event.metaKey || isTyping);
}

/** @param {Player} player @param {AbortSignal} leaving */
export function listenForMoveKeys(player, leaving) {
  /** @param {KeyboardEvent} event */
  function onKey(event) {
    // The number pad's arrows have codes of their own.
    const key = event.key.startsWith("Arrow") ? event.key : event.code;
    const row = MOVE_KEYS.findIndex((keys) => keys.includes(key));
    if (row < 0 || !isForGame(event)) return;
    event.preventDefault();
    player.press(Math.min(row, 1), DIRS[MOVE_KEYS[row].indexOf(key)]);
  }
  addEventListener("keydown", onKey, { signal: leaving });
}

/**
 * A finger makes one move, as soon as it has travelled far enough. Several fingers each make their own.
 * @param {HTMLElement} area
 * @param {(start: PointerEvent) => { side: number, turned: boolean }} aim
 * @param {Player} player
 */
export function listenForSwipes(area, aim, player) {
  /** @type {Map<number, PointerEvent>} */
  const starts = new Map();
  /** @param {PointerEvent} event */
  function follow(event) {
    const start = starts.get(event.pointerId);
    if (!start) return;
    const [across, down] = [event.clientX - start.clientX, event.clientY - start.clientY];
    if (Math.max(Math.abs(across), Math.abs(down)) < SWIPE_PIXELS) return;
    starts.delete(event.pointerId);
    const { side, turned } = aim(start);
    const [axis, distance] = Math.abs(across) > Math.abs(down) ? [0, across] : [2, down];
    player.press(side, DIRS[axis + Number(distance > 0 !== turned)]);
  }
  area.onpointerdown = (event) => {
    const isOnControl = event.target instanceof Element && event.target.closest("input, select, a, button");
    if (event.button === 0 && !isOnControl) starts.set(event.pointerId, event);
  };
  area.onpointermove = follow;
  area.onpointerup = area.onpointerleave = (event) => {
    follow(event);
    starts.delete(event.pointerId);
  };
  area.onpointercancel = (event) => void starts.delete(event.pointerId);
}

/** A button and a key for each thing that the view offers. */
export class Offers {
  element = h("div", { class: "row offers" });
  /** @type {Offer[]} */
  #offers = [];

  /** @param {Player} player @param {AbortSignal} leaving */
  constructor(player, leaving) {
    this.player = player;
    /** @param {KeyboardEvent} event */
    const onKey = (event) => {
      if (event.defaultPrevented || event.repeat || !isForGame(event)) return;
      // On a layout with no Latin letters, a key is known by its place.
      const letter = (/^[ -~]+$/.test(event.key) ? event.key : event.code.replace("Key", "")).toLowerCase();
      const offer = this.#offers.find(({ key, goes_back }) => key === letter || (goes_back && event.key === "Escape"));
      // Any other letter withdraws a question, and shows the key guard that mashing goes on.
      if (offer || /^\w$/.test(letter)) player.act(offer?.action ?? "cancel");
    };
    addEventListener("keydown", onKey, { signal: leaving });
  }

  /** @param {Offer[]} offers */
  show(offers) {
    if (JSON.stringify(offers) === JSON.stringify(this.#offers)) return;
    const isChange = this.#offers.length > 0;
    const focused = this.#offers[[...this.element.children].findIndex((child) => child === document.activeElement)];
    this.#offers = offers;
    const buttons = offers.map(({ action, label, key, is_main, is_final }) => {
      const made = button(label, () => this.player.act(action), is_main ? "primary" : "");
      made.setAttribute("aria-keyshortcuts", key);
      made.title = `Key: ${key.toUpperCase()}`;
      // It may have come up under a pointer that is in mid double click.
      made.disabled = isChange && is_final;
      if (made.disabled) setTimeout(() => (made.disabled = false), SETTLE_MS);
      return made;
    });
    fill(this.element, ...buttons);
    this.element.classList.toggle(
      "asking",
      offers.some(({ action }) => action === "confirm"),
    );
    // Focus must not be lost, nor land on a button that would give up the match.
    const next = offers.findIndex(
      ({ action }) => action === "cancel" || (action === focused?.action && action !== "leave"),
    );
    if (focused) (buttons[next] ?? this.element.closest("main"))?.focus({ preventScroll: true });
  }
}
