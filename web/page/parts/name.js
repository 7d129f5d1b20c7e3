import { Refusal } from "../api.js";
import { checkName } from "../core.js";
import { h, messageOf, setText } from "../dom.js";
import { NAME_EVENT, playerName, synchronise } from "../identity.js";
import { lasting } from "../memory.js";

/** @type {{ input: HTMLInputElement, confirm(): boolean, refresh(): void } | undefined} */
let latest;
addEventListener(NAME_EVENT, () => latest?.refresh());

/** Takes the name that is in the page's field, if it has one. Returns false, and says why, if that will not do. */
export function confirmName() {
  if (!latest?.input.isConnected || latest.confirm()) return true;
  latest.input.focus();
  return false;
}

/** A name is taken on Enter, or on leaving the field. @param {(name: string) => void} [onChange] @param {() => void} [onEnter] */
export function nameField(onChange, onEnter = () => document.querySelector("main")?.focus()) {
  const problem = h("span", { class: "problem", role: "alert" });
  let shown = playerName();
  const input = h("input", { name: "name", value: shown, autocomplete: "nickname", spellcheck: "false" });

  function check() {
    try {
      // One from before today's rules is still theirs.
      const name = input.value === shown ? shown : checkName(input.value);
      setText(problem, "");
      return name;
    } catch (error) {
      setText(problem, messageOf(error));
      return null;
    }
  }

  function confirm() {
    const name = check();
    if (name !== null && name !== shown) {
      const before = shown;
      lasting.set("name", (shown = name));
      onChange?.(name);
      synchronise().catch((error) => {
        if (error instanceof Refusal) lasting.set("name", (shown = before));
        setText(problem, error instanceof Refusal ? error.message : "The server will learn it at your next race.");
      });
    }
    return name !== null;
  }

  /** Not from under someone who is typing. */
  function refresh() {
    if (input.value === shown) input.value = shown = playerName();
  }

  input.oninput = check;
  // A field that is taken off the page reports a change too, with whatever had been typed so far.
  input.onchange = () => setTimeout(() => input.isConnected && confirm());
  input.onkeydown = (event) => void (event.key === "Enter" && !event.isComposing && confirm() && onEnter());
  latest = { input, confirm, refresh };
  return h("div", { class: "name-field" }, h("label", {}, h("span", {}, "Your name"), input), problem);
}
