import { lasting } from "../memory.js";
import { refresh } from "../router.js";
import { now } from "../game-loop.js";

/**
 * Returns what to call after each drawing. A running clock is drawn, and so saved, every second.
 * Another tab that plays the same game is followed, not overwritten.
 * @param {{ save(now: number): string | undefined }} game
 * @param {string} slot
 * @param {AbortSignal} leaving
 * @param {() => void} [follow] Opens the game again.
 */
export function keepSaved(game, slot, leaving, follow = refresh) {
  addEventListener("storage", ({ key }) => void (key === `race2048.${slot}` && follow()), { signal: leaving });
  /** @type {string | null | undefined} */
  let before;
  return () => {
    const text = game.save(now()) ?? null;
    if (before !== undefined && before !== text) lasting.set(slot, text);
    before = text;
  };
}
