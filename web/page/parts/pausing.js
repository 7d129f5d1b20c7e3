import { now } from "../game-loop.js";

/**
 * Stops the game's clock whenever a dialog covers it, or its tab is hidden or closed.
 * @param {{ pause(now: number): void }} game
 * @param {import("../game-loop.js").GameLoop} loop
 */
export function pauseWhenUnseen(game, loop) {
  const pause = () => (game.pause(now()), loop.update());
  addEventListener("dialogopen", pause, { signal: loop.leaving });
  document.addEventListener("visibilitychange", () => void (document.hidden && pause()), { signal: loop.leaving });
  if (document.hidden) pause();
}
