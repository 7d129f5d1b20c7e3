// One board. The grid always holds the latest position; animation is only laid over it.

import { tileStyle } from "../core.js";
import { h, setText } from "../dom.js";

/** @import { Change, Dir } from "../generated/types.js" */

const SLIDE = { duration: 90, easing: "ease-out" };
const POP = { duration: 170, easing: "ease-out" };
/** @type {Record<Dir, string>} */
const NUDGES = { left: "-1.5%,0", right: "1.5%,0", up: "0,-1.5%", down: "0,1.5%" };
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/** @param {HTMLElement} tile @param {number} value */
function paint(tile, value) {
  const text = value ? String(value) : "";
  tile.style.cssText = value ? `${tileStyle(value)};font-size:${Math.min(0.46, 1.15 / text.length)}em` : "";
  setText(tile, text);
  return tile;
}

export class Board {
  #ghosts = h("div", { class: "ghosts", "aria-hidden": "true" });
  /** @type {Animation[]} */
  #animations = [];
  /** @type {number[]} */
  #values = [];
  /** @type {number | undefined} */
  #serial;
  #frame = 0;

  /**
   * @param {number} side
   * @param {boolean} isGlimpsed An opponent's tiles only slide, which leaves a slow phone more time for the player's.
   */
  constructor(side, isGlimpsed) {
    this.isGlimpsed = isGlimpsed;
    this.side = side;
    this.tiles = Array.from({ length: side * side }, () => h("span", { class: "tile" }));
    const cells = this.tiles.map((tile) => h("div", { role: "gridcell" }, tile));
    const rows = Array.from({ length: side }, (_, row) =>
      h("div", { role: "row" }, ...cells.slice(row * side, (row + 1) * side)),
    );
    this.grid = h("div", { role: "grid", "aria-readonly": "true" }, ...rows);
    this.element = h("div", { class: "board" }, this.grid, this.#ghosts);
    this.element.style.width = this.element.style.height = `${side}em`;
  }

  /** @param {number} width in pixels, with the rim */
  fit(width) {
    this.element.style.fontSize = `${width / (this.side + 0.12)}px`;
  }

  /** Returns the change, if it is new. @param {number[]} values @param {Change | null} change */
  show(values, change) {
    const isFirst = this.#values.length === 0;
    const fresh = !isFirst && change?.serial !== this.#serial ? change : null;
    const changed = values.flatMap((value, cell) => (value === this.#values[cell] ? [] : [cell]));
    [this.#values, this.#serial] = [values, change?.serial];
    if (!fresh && changed.length === 0) return null;

    for (const animation of this.#animations.splice(0)) animation.cancel();
    this.#ghosts.replaceChildren();
    for (const cell of changed) paint(this.tiles[cell], values[cell]);
    // Still before the next paint, and only for the last of several moves in one frame.
    cancelAnimationFrame(this.#frame);
    if (fresh && !reducedMotion.matches) this.#frame = requestAnimationFrame(() => this.#animate(fresh));
    return fresh;
  }

  /** @param {Change} change */
  #animate({ dir, step }) {
    if (!step) return this.#play(this.element, { transform: ["none", `translate(${NUDGES[dir]})`, "none"] }, POP);
    const { motions, spawned } = step;
    if (this.isGlimpsed) return motions.filter(({ merged }) => !merged).forEach((motion) => this.#slide(motion));
    const merges = new Set(motions.filter((motion) => motion.merged).map((motion) => motion.to));
    for (const { tile, from, to } of motions) {
      if (merges.has(to)) {
        // Both halves of a merge are gone from the grid, so stand-ins make their journey.
        const ghost = paint(h("span", { class: "tile" }), tile);
        this.#ghosts.append(ghost);
        this.#play(ghost, { transform: [this.#offset(from, 0), this.#offset(to, 0)], opacity: [1, 1] }, SLIDE);
      } else {
        this.#slide({ from, to });
      }
    }
    for (const cell of merges) {
      this.#play(
        this.tiles[cell],
        { transform: [0, 0, 1, 1.16, 1].map((size) => `scale(${size})`), offset: [0, 0.38, 0.4, 0.68] },
        { duration: 220 },
      );
    }
    if (spawned != null) this.#play(this.tiles[spawned], { transform: ["scale(0.3)", "none"] }, POP);
  }

  /** @param {{ from: number, to: number }} motion */
  #slide({ from, to }) {
    if (from !== to) this.#play(this.tiles[to], { transform: [this.#offset(from, to), "none"] }, SLIDE);
  }

  /** Where one cell lies, seen from another. A tile is 88% of a cell. @param {number} cell @param {number} origin */
  #offset(cell, origin) {
    const across = (cell % this.side) - (origin % this.side);
    const down = Math.floor(cell / this.side) - Math.floor(origin / this.side);
    return `translate(${across / 0.0088}%,${down / 0.0088}%)`;
  }

  /** @param {HTMLElement} element @param {PropertyIndexedKeyframes} frames @param {KeyframeAnimationOptions} timing */
  #play(element, frames, timing) {
    this.#animations.push(element.animate(frames, timing));
  }
}
