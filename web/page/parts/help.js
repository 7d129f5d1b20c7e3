import { button, h, ruleList } from "../dom.js";
import { isForGame, onThisLayout } from "./keyboard.js";
import { openDialog } from "./shell.js";

/**
 * A button for the header that shows the keys and the rules, as `?` does too.
 * @param {() => import("../generated/types.js").Help} help
 * @param {AbortSignal} leaving
 * @param {import("./controls.js").Offers} [offers]
 */
export function helpButton(help, leaving, offers) {
  function open() {
    const { keys, touch, rules } = help();
    const moves = keys.map(([key, meaning]) => [onThisLayout(key), meaning]);
    const others = (offers?.hints() ?? []).map(([key, label]) => [key, label[0].toLowerCase() + label.slice(1)]);
    const rows = [...moves, ...others].flatMap(([key, meaning]) => [h("dt", {}, key), h("dd", {}, meaning)]);
    openDialog(
      "How to play",
      keys.length === 0 && h("p", {}, "You are watching."),
      rows.length > 0 && h("dl", { class: "keys" }, ...rows),
      touch && h("p", {}, touch),
      ruleList(rules),
    );
  }
  addEventListener("keydown", (event) => void (event.key === "?" && isForGame(event) && open()), { signal: leaving });
  const made = button("?", open, "icon help");
  made.setAttribute("aria-label", "How to play");
  return made;
}
