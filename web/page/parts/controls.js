// Keys, swipes and buttons.

import { button, fill, h, setAttribute } from "../dom.js";
import { DIRS, isForGame, letterOf, moveAt, noteMoveWith, playerMovesWith } from "./keyboard.js";

/** @import { Action, Dir, Offer } from "../generated/types.js" */
/** @typedef {{ press(side: number, dir: Dir): void, act(action: Action): void }} Player */

const SWIPE_PIXELS = 18;
/** Longer than a double click. */
const SETTLE_MS = 450;

/** Call it after making the `Offers`, whose keys come first. @param {Player} player @param {AbortSignal} leaving */
export function listenForMoveKeys(player, leaving) {
  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const move = moveAt(event);
    if (!move || event.defaultPrevented || !isForGame(event)) return;
    event.preventDefault();
    noteMoveWith(move.cluster);
    player.press(move.side, move.dir);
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
  /** Every letter offered so far. It does not turn into a move while a question hides its offer. @type {Set<string>} */
  #letters = new Set();
  #canMove = false;

  /** @param {Player} player @param {AbortSignal} leaving */
  constructor(player, leaving) {
    this.player = player;
    addEventListener("keydown", (event) => this.#onKey(event), { signal: leaving });
  }

  /** Each offer's key, and its label. @returns {[string, string][]} */
  hints() {
    return this.#offers.map(({ key, goes_back, label }) => [
      goes_back ? "Escape" : (this.#needsShift(key) ? "Shift+" : "") + key.toUpperCase(),
      label,
    ]);
  }

  /** @param {Offer[]} offers @param {boolean} [canMove] Whether the move keys are of any use just now. */
  show(offers, canMove = true) {
    this.#canMove = canMove;
    if (JSON.stringify(offers) !== JSON.stringify(this.#offers)) this.#replace(offers);
    this.hints().forEach(([key], index) => {
      setAttribute(this.element.children[index], "aria-keyshortcuts", key);
      setAttribute(this.element.children[index], "title", `Key: ${key}`);
    });
  }

  /** @param {string} letter */
  #needsShift(letter) {
    return this.#canMove && playerMovesWith(letter);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (!isForGame(event)) return;
    const letter = letterOf(event);
    if (moveAt(event)) {
      if (!this.#letters.has(letter) || (this.#needsShift(letter) && !event.shiftKey)) return;
      event.preventDefault();
    }
    const offer = this.#offers.find(({ key, goes_back }) => key === letter || (goes_back && event.key === "Escape"));
    // Any other letter withdraws a question, and shows the key guard that mashing goes on.
    if (!event.repeat && (offer || /^\w$/.test(letter))) this.player.act(offer?.action ?? "cancel");
  }

  /** @param {Offer[]} offers */
  #replace(offers) {
    // Going back has Escape, so AZERTY's Q is always a move.
    for (const { key, goes_back } of offers) if (!goes_back) this.#letters.add(key);
    const isChange = this.#offers.length > 0;
    const focused = this.#offers[[...this.element.children].findIndex((child) => child === document.activeElement)];
    this.#offers = offers;
    const buttons = offers.map(({ action, label, is_main, is_final }) => {
      const made = button(label, () => this.player.act(action), is_main ? "primary" : "");
      made.dataset.action = action;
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
