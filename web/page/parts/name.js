import { checkName, generatedName } from "../core.js";
import { h, messageOf, setText } from "../dom.js";
import { lasting } from "../memory.js";

export function playerName() {
  try {
    return checkName(lasting.get("name") ?? "");
  } catch {
    const name = generatedName();
    lasting.set("name", name);
    return name;
  }
}

/** Each good name is remembered as it is typed, so there is nothing to submit. @param {(name: string) => void} [onChange] @param {() => void} [onEnter] */
export function nameField(onChange, onEnter = () => document.querySelector("main")?.focus()) {
  const problem = h("span", { class: "problem", role: "alert" });
  const input = h("input", { name: "name", value: playerName(), autocomplete: "nickname", spellcheck: "false" });
  input.oninput = () => {
    try {
      lasting.set("name", checkName(input.value));
      setText(problem, "");
    } catch (error) {
      setText(problem, messageOf(error));
    }
  };
  input.onchange = () => onChange?.(playerName());
  input.onkeydown = (event) => void (event.key === "Enter" && !event.isComposing && onEnter());
  return h("div", { class: "name-field" }, h("label", {}, h("span", {}, "Your name"), input), problem);
}
