/** Set-up's choice of rules: a named set, or every field. */

import { menuOf, segments } from "./controls";
import { button, h, setText } from "./dom";
import type { HouseRules, RuleField } from "./messages";

const CUSTOM = "custom";

function fieldFor({ label, value, choices }: RuleField) {
  if (typeof value === "boolean") {
    const box = h("input", { type: "checkbox" });
    box.checked = value;
    return { element: h("label", "fk-toggle", box, h("span", {}, label)), read: () => box.checked };
  }
  const input = choices.length
    ? menuOf(label, choices, () => {})
    : h("input", { type: "text", inputmode: "numeric", maxlength: 12, autocomplete: "off" });
  input.value = value;
  const kind = choices.length ? "fk-field fk-wide" : "fk-field";
  return { element: h("label", kind, h("span", {}, label), input), read: () => input.value };
}

export function createHouseRules(
  { sets }: HouseRules,
  choose: (name: string) => void,
  apply: (typed: Record<string, string | boolean>) => void,
) {
  const picker = segments(
    "Rules",
    [...sets.map(({ name }) => name), CUSTOM],
    (name) => {
      editing = name === CUSTOM;
      if (editing) draw();
      else choose(name);
    },
    [...sets.map(({ line }) => line), "Set every rule yourself."],
  );
  const [line, form] = [h("p", "fk-note"), h("div", "fk-rule-fields")];
  const element = h("div", "fk-rule-book", picker.element, line, form);
  let [book, editing]: [HouseRules | null, boolean] = [null, false];

  function draw() {
    const chosen = editing || !book ? CUSTOM : book.chosen;
    const remark = editing ? "Nothing changes until you use these rules." : "These are the rules in play.";
    picker.show(chosen);
    setText(line, `${remark} 0 turns a rule off.`);
    line.hidden = form.hidden = chosen !== CUSTOM;
  }

  function show(latest: HouseRules) {
    if (JSON.stringify(latest) !== JSON.stringify(book)) {
      const fields = latest.fields.map((field) => ({ name: field.name, ...fieldFor(field) }));
      const use = () => apply(Object.fromEntries(fields.map(({ name, read }) => [name, read()])));
      form.replaceChildren(
        ...fields.map((field) => field.element),
        button("fk-quiet fk-primary", use, "Use these rules"),
      );
      [book, editing] = [latest, false];
    }
    draw();
  }

  form.addEventListener("input", () => {
    editing = true;
    draw();
  });
  return { element, show };
}
