import { lasting } from "../memory.js";
import { refresh } from "../router.js";
import { now } from "../game-loop.js";

/**
 * Returns what to call after each drawing, with something that changes whenever the game does.
 * Another tab that plays the same game is followed, not overwritten.
 * @param {{ save(now: number): string | undefined }} game
 * @param {string} slot
 * @param {AbortSignal} leaving
 * @param {() => void} [follow] Opens the game again.
 */
export function keepSaved(game, slot, leaving, follow = refresh) {
  addEventListener("storage", ({ key }) => void (key === `race2048.${slot}` && follow()), { signal: leaving });
  /** @type {string | undefined} */
  let before;
  return (/** @type {unknown} */ position) => {
    const text = JSON.stringify(position);
    if (before !== undefined && before !== text) lasting.set(slot, game.save(now()) ?? null);
    before = text;
  };
}
