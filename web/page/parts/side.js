// One player's board, with their name, score and progress.

import { h, setAttribute, setText } from "../dom.js";
import { Board } from "./board.js";
import { fitted } from "./fitted.js";
import { sounds } from "./sound.js";

/** @import { SideView } from "../generated/types.js" */

const WIDEST = 680;
/** In pixels: the least width that holds a name beside a score, and the least column of words beside a board. */
const [ROOMY, COLUMN] = [230, 104];
const NARRATION_DELAY_MS = 250;

export class Side {
  #name = h("bdi", { class: "name" });
  #status = h("span", { class: "status" });
  #score = h("span", { class: "score" });
  #pace = h("span", { class: "pace" });
  #bar = h("span");
  #progress = h("div", { class: "progress", role: "progressbar", "aria-label": "Progress" }, this.#bar);
  #banner = h("div", { class: "banner" });
  #narration = h("div", { class: "unseen", "aria-live": "polite" });
  #narrating = 0;

  /** @param {number} side cells along the board @param {boolean} isPlayed whether this device plays it @param {boolean} isGlimpsed */
  constructor(side, isPlayed, isGlimpsed = false) {
    this.isPlayed = isPlayed;
    this.board = new Board(side, isGlimpsed);
    const score = h("span", { class: "score-box" }, h("span", { class: "unseen" }, "Score "), this.#score);
    const who = fitted(h("div", { class: "who" }, h("span", {}, this.#name, " ", this.#status)));
    this.panel = h("div", { class: "panel" }, who, score, this.board.element, this.#banner, this.#progress, this.#pace);
    this.element = h("div", { class: isPlayed ? "side played" : "side" }, this.panel, this.#narration);
    // Container queries could do this, but they make every move's restyling several times slower.
    new ResizeObserver(([{ contentRect }]) => this.#fit(contentRect)).observe(this.element);
  }

  /** @param {DOMRectReadOnly} space */
  #fit({ width, height }) {
    const isFlat = innerHeight >= innerWidth && width > height * 1.2;
    this.element.dataset.shape = isFlat ? "flat" : width < ROOMY ? "narrow" : "roomy";
    const words = this.panel.offsetHeight - this.board.element.offsetHeight;
    const room = isFlat ? Math.min(width - COLUMN, height - 4) : Math.min(width, height - words, WIDEST);
    const board = Math.max(0, Math.floor(room));
    this.element.style.setProperty("--width", `${board}px`);
    this.element.style.setProperty("--space", `${width}px`);
    this.board.fit(board);
  }

  /** @param {SideView} view @param {string | null} [banner] */
  show(view, banner = view.banner) {
    const fresh = this.board.show(view.board, view.change);
    setAttribute(this.board.grid, "aria-label", view.is_own ? "Your board" : `${view.name}'s board`);
    setText(this.#name, view.name);
    setText(this.#status, view.status ?? (view.is_own ? "you" : ""));
    setText(this.#score, view.score_text);
    setText(this.#pace, view.pace);
    setText(this.#banner, banner);
    setAttribute(this.board.element, "data-hint", view.hint ?? "");
    this.element.classList.toggle("leads", view.leads);
    this.element.classList.toggle("stuck", view.stuck);
    this.#bar.style.transform = `scaleX(${view.progress.toFixed(2)})`;
    setAttribute(this.#progress, "aria-valuenow", String(Math.floor(view.progress * 100)));
    if (fresh && this.isPlayed) {
      // Only once the keys rest: a screen reader cannot keep up, and the text is costly to lay out.
      clearTimeout(this.#narrating);
      this.#narrating = setTimeout(() => setText(this.#narration, view.narration), NARRATION_DELAY_MS);
      if (fresh.step) sounds.move(fresh.step.points);
      else sounds.blocked();
    }
  }
}
