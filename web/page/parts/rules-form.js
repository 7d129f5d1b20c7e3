import { presets, rulesForm } from "../core.js";
import { button, fill, h, ruleList, setText } from "../dom.js";
import { openDialog } from "./shell.js";

/** @import { RuleChoices } from "../generated/types.js" */
/** @typedef {{ rules: Partial<RuleChoices>, seed: string | null }} Choice */

/** @param {string} label @param {string} name @param {[string | number, string][]} options @param {number} [chosen] */
export function select(label, name, options, chosen) {
  const choices = options.map(([value, text]) => h("option", { value, selected: value === chosen }, text));
  return h("label", {}, h("span", {}, label), h("select", { name }, ...choices));
}

/**
 * Asks for rules. The core gives the options, and words the rules as they are chosen.
 * @param {string} title
 * @param {string} verb
 * @param {Choice} initial
 * @param {(choice: Choice) => void} onChosen
 * @param {(choice: Choice) => string | undefined} [warn] What a choice would cost.
 */
export function askForRules(title, verb, initial, onChosen, warn) {
  let choices = initial.rules;
  const summary = h("div", { class: "summary", "aria-live": "polite" });
  const seedField = h("input", { name: "seed", maxlength: 200, value: initial.seed, oninput: () => load(choices) });
  const seed = () => seedField.value.trim() || null;
  const warning = h("p", { class: "problem warning", role: "status" });
  const submit = h("button", { class: "primary", autofocus: true }, verb);
  seedField.onkeydown = (event) => {
    // The warning has come with the last letter typed, and cannot have been read yet.
    if (event.key !== "Enter" || !warning.textContent) return;
    event.preventDefault();
    submit.focus();
  };
  const shortcuts = presets().map((preset) => button(preset.name, () => load(preset.choices)));
  const fields = rulesForm(choices, false).fields.map(({ name, label }) => ({ label, menu: h("select", { name }) }));

  /** @param {Partial<RuleChoices>} picked */
  function load(picked) {
    choices = picked;
    const form = rulesForm(choices, seed() !== null);
    form.fields.forEach(({ options, chosen }, index) => {
      const { menu } = fields[index];
      fill(
        menu,
        ...options.map(({ value, label }, place) => h("option", { value, selected: place === chosen }, label)),
      );
      menu.disabled = options.length === 1;
      menu.onchange = () => load(options[menu.selectedIndex].choices);
    });
    fill(summary, ruleList(form.sentences));
    setText(warning, warn?.({ rules: form.rules, seed: seed() }));
  }

  /** @param {SubmitEvent} event */
  function onsubmit(event) {
    event.preventDefault();
    dialog.close();
    onChosen({ rules: rulesForm(choices, false).rules, seed: seed() });
  }

  load(choices);
  const form = h(
    "form",
    { class: "rules-form", onsubmit },
    h("div", { class: "row", role: "group", "aria-label": "Presets" }, ...shortcuts),
    h(
      "div",
      { class: "fields" },
      ...fields.map(({ label, menu }) => h("label", {}, h("span", {}, label), menu)),
      h("label", { class: "wide" }, h("span", {}, "Seed (optional)"), seedField),
    ),
    summary,
    warn && warning,
    submit,
  );
  const dialog = openDialog(title, form);
}
