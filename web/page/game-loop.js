// Gives a game of the Rust core a clock, and has its view drawn whenever that may have changed.

/** @import * as T from "./generated/types.js" */
/** @typedef {Pick<import("./generated/core.js").OnlineGame, "view" | "wakeAt" | "tick" | "press" | "act" | "free">} Game */

export const now = () => performance.now();

export class GameLoop {
  #timer = 0;

  /**
   * Nothing is drawn until the first `update`.
   * @param {Game} game
   * @param {(view: T.View) => void} draw
   * @param {AbortSignal} leaving
   * @param {() => void} [perform] Whatever the game wants done before it is drawn.
   */
  constructor(game, draw, leaving, perform) {
    this.game = game;
    this.draw = draw;
    this.leaving = leaving;
    this.perform = perform;
  }

  /** @param {number} side @param {T.Dir} dir */
  press(side, dir) {
    this.game.press(side, JSON.stringify(dir), now());
    this.update();
  }

  /** @param {T.Action} action */
  act(action) {
    this.game.act(JSON.stringify(action), now());
    this.update();
  }

  update() {
    clearTimeout(this.#timer);
    if (this.leaving.aborted) return;
    this.game.tick(now());
    this.perform?.();
    const wakeAt = this.game.wakeAt(now());
    if (wakeAt !== undefined) this.#timer = setTimeout(() => this.update(), Math.ceil(wakeAt - now()));
    this.draw(JSON.parse(this.game.view(now())));
  }
}
