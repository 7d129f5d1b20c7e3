// `/solo`: practice.

import { menu, randomBytes, rulesForm, soloSlot } from "../core.js";
import { button, h, messageOf } from "../dom.js";
import { SoloGame } from "../local.js";
import { lasting } from "../memory.js";
import { practiceScreen } from "../parts/practice.js";
import { select } from "../parts/rules-form.js";
import { keepSaved } from "../parts/saving.js";
import { openDialog } from "../parts/shell.js";
import { redirect } from "../router.js";
import { GameLoop } from "../game-loop.js";
import { problemPage } from "./problem.js";

/** With nothing in its address, the last game resumes. @param {URLSearchParams} asked @param {AbortSignal} leaving */
export function soloPage(asked, leaving) {
  const query = asked.has("size") || asked.has("seed") ? asked : new URLSearchParams(lasting.get("solo") ?? "");
  const [size, seed] = [Number(query.get("size") ?? 4), query.get("seed") || null];
  try {
    const slot = soloSlot(size, seed);
    play(new SoloGame(lasting.get(slot), size, seed, randomBytes()), size, seed, slot, leaving);
    lasting.set("solo", String(query));
  } catch (error) {
    problemPage(`This is no game: ${messageOf(error)}.`);
  }
}

/** @param {SoloGame} game @param {number} size @param {string | null} seed @param {string} slot @param {AbortSignal} leaving */
function play(game, size, seed, slot, leaving) {
  const loop = new GameLoop(game, (view) => update(view), leaving);
  const board = button("Board", () => chooseBoard(size, seed));
  const update = practiceScreen(size, loop, game, keepSaved(game, slot, leaving), leaving, board);
  loop.update();
}

/** @param {number} size @param {string | null} seed */
function chooseBoard(size, seed) {
  const sizes = rulesForm({}, false).fields.find(({ name }) => name === "size")?.options ?? [];
  const form = h(
    "form",
    { class: "rules-form" },
    h(
      "div",
      { class: "fields" },
      select(
        "Size",
        "size",
        sizes.map(({ value, label }) => [Number(value), label]),
        size,
      ),
      h("label", {}, h("span", {}, "Seed (optional)"), h("input", { name: "seed", maxlength: 200, value: seed })),
    ),
    h("p", { class: "muted" }, menu().practiceNote),
    h("button", { class: "primary" }, "Play"),
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    const chosen = new FormData(form);
    redirect(
      `/solo?${new URLSearchParams({ size: String(chosen.get("size")), seed: String(chosen.get("seed")).trim() })}`,
    );
  };
  openDialog("Practice", form);
}
