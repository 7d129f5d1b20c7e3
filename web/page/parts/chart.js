// A replay's scores over time, its splits and its marked moves.

import { fill, h, picture, setAttribute, table } from "../dom.js";

/** @import { Chart, Transport } from "../generated/types.js" */

const METHOD = "A cost of 100% is as bad as getting stuck. Accuracy is the share of choices that cost less than 0.1%.";

export class ChartPanel {
  #graph = h("div", { class: "graph" });
  #details = h("div", { class: "details" });
  #slider = h("input", { type: "range", min: 0, "aria-label": "Position" });
  /** @type {HTMLElement[]} */
  #marks = [];
  element = h("div", { class: "chart" }, this.#graph, this.#slider, this.#details);

  /** @param {number} length @param {(clock: number) => void} seek @param {(index: number) => void} showMark */
  constructor(length, seek, showMark) {
    this.length = length;
    this.showMark = showMark;
    this.#slider.max = String(length);
    this.#slider.oninput = () => seek(this.#slider.valueAsNumber);
    this.#graph.onclick = ({ clientX }) => {
      const { left, width } = this.#graph.getBoundingClientRect();
      seek(((clientX - left) / width) * length);
    };
  }

  /** @param {Transport} transport @param {string} text */
  moveTo({ position_ms: clock, mark }, text) {
    this.#marks.forEach((row, index) => setAttribute(row, "aria-current", String(index === mark)));
    this.#slider.value = String(clock);
    this.#slider.setAttribute("aria-valuetext", text);
    this.#graph.style.setProperty("--at", `${(clock / (this.length || 1)) * 100}%`);
  }

  /** @param {Chart} chart */
  show({ names, scores, splits, marks, accuracy }) {
    const top = Math.max(1, ...scores.flat());
    const lines = scores.map((line, seat) => {
      const drawn = picture(
        `M${line.map((score, step) => `${step} ${top - score}`).join("L")}`,
        `0 0 ${line.length - 1} ${top}`,
      );
      drawn.setAttribute("preserveAspectRatio", "none");
      drawn.classList.add(`seat-${seat}`);
      return drawn;
    });
    const dots = marks.map(({ at_ms, score, seat }) => {
      const dot = h("span", { class: `mark seat-${seat}` });
      dot.style.cssText = `left:${(at_ms / this.length) * 100}%;bottom:${(score / top) * 100}%`;
      return dot;
    });
    fill(this.#graph, ...lines, ...dots, h("span", { class: "muted axis" }, `Score, up to ${top}`));

    const heads = names.map((name, seat) => h("bdi", { class: `seat-${seat}` }, name));
    const rows = splits.map(({ tile, times, first }) => [
      String(tile),
      ...times.map((time, seat) => (seat === first ? h("b", {}, time) : time)),
    ]);
    this.#marks = marks.map(({ cost, text }, index) =>
      h("button", { type: "button", onclick: () => this.showMark(index) }, h("b", {}, cost), " ", text),
    );
    const found = marks.map(({ seat }, index) => h("li", { class: `seat-${seat}` }, this.#marks[index]));
    const analysis =
      accuracy &&
      h(
        "div",
        { class: "analysis" },
        h("b", {}, accuracy),
        h("ul", { class: "marks", "aria-label": "Costly moves" }, ...found),
        h("p", { class: "muted" }, METHOD),
      );
    fill(this.#details, analysis, table(["Tile", ...heads], rows));
  }
}
