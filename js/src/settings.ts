/** The set-up and gear panels. Their controls are made once and then follow the traits. */

import { h, uniqueId } from "./dom";
import type { Kernel } from "./kernel";
import type { Requests } from "./messages";
import { speed, SPEEDS } from "./playback";
import { capital, points } from "./words";

type Setting = Requests["SetOption"]["details"];

export type Change = (name: Setting["name"], value: Setting["value"]) => void;

function segments<Value extends string | number>(legend: string, values: Value[], onPick: (value: Value) => void) {
  const name = uniqueId();
  const radios = values.map((value) => {
    const radio = h("input", { type: "radio", name, value });
    radio.addEventListener("change", () => onPick(value));
    return radio;
  });
  const labels = radios.map((radio) => h("label", {}, radio, h("span", {}, capital(radio.value))));
  const element = h("fieldset", "fk-field", h("legend", {}, legend), h("div", "fk-segments", ...labels));
  const show = (current: Value) => radios.forEach((radio) => (radio.checked = radio.value === String(current)));
  return { element, show };
}

function toggle(description: string, onChange: (on: boolean) => void) {
  const [box, title] = [h("input", { type: "checkbox" }), h("b")];
  box.addEventListener("change", () => onChange(box.checked));
  const element = h("label", "fk-toggle", box, h("span", {}, title, " ", h("small", {}, description)));
  function show(label: string, on: boolean, available: boolean) {
    title.textContent = label;
    box.checked = on;
    element.hidden = !available;
  }
  return { element, show };
}

/** Text that is refused stays, to be mended. Esc takes it back. */
function textField(label: string, longest: number, onEnter: (text: string) => void) {
  const input = h("input", { type: "text", maxlength: longest, autocomplete: "off" });
  let accepted = "";
  const revert = () => (input.value = accepted);
  input.addEventListener("change", () => input.value !== accepted && onEnter(input.value));
  input.addEventListener("keydown", ({ key }) => key === "Escape" && revert());
  function show(text: string, placeholder: string) {
    if (text !== accepted) input.value = accepted = text;
    input.placeholder = placeholder;
  }
  return { element: h("label", "fk-field", h("span", {}, label), input), input, show, revert };
}

export function createSetup({ trait }: Kernel, change: Change, rename: (name: string) => void) {
  const name = textField("Your name", 100, rename);
  const mode = segments<string>("Game", ["classic", "quick", "daily"], (value) => change("mode", value));
  const levels = ["easy", "medium", "hard", "optimal"];
  const difficulty = segments("Difficulty", levels, (value) => change("difficulty", value));
  const opponents = segments<number>("Opponents", [1, 2, 3], (value) => change("opponents", value));
  const seed = textField("Seed: the same dice for all", 200, (text) => change("seed", text));
  const about = h("p", "fk-note");
  const texts = h("div", "fk-pair", name.element, seed.element);
  const element = h("div", "fk-form", mode.element, difficulty.element, opponents.element, texts, about);

  function show() {
    const { customOpponents, turns, howToPlay, locked, whyFixed } = trait("_table");
    const [daily, fixed] = [trait("mode") === "daily", locked.includes("mode")];
    name.show(trait("player") === "You" ? "" : trait("player"), "You");
    mode.show(trait("mode"));
    difficulty.show(trait("difficulty"));
    opponents.show(trait("opponents"));
    seed.show(trait("seed"), daily ? "Today's, or 2026-12-25" : "Fresh dice");
    name.element.hidden = locked.includes("player");
    mode.element.hidden = seed.element.hidden = fixed;
    difficulty.element.hidden = Boolean(turns) || customOpponents;
    opponents.element.hidden = difficulty.element.hidden || fixed;
    const estimated = !daily && trait("difficulty") === "optimal" && trait("opponents") > 1;
    const caveat = estimated ? " Against two or more rivals, Optimal plays by an estimate." : "";
    about.textContent = howToPlay.at(-1) + caveat + (fixed ? ` ${whyFixed}` : "");
  }

  function revert() {
    show();
    name.revert();
    seed.revert();
  }

  return { element, show, revert, editName: () => name.input.focus() };
}

export function createGear({ trait }: Kernel, change: Change) {
  const minimum = toggle("Applies to each player's first bank.", (on) => change("require_minimum", on));
  const coach = toggle("Shows the odds for the dice you pick, and gives hints.", (on) => change("coach", on));
  const pace = segments("Computers' speed", Object.keys(SPEEDS), speed.set);

  function show() {
    const { minimum: least, locked } = trait("_table");
    const switchable = least > 0 && !locked.includes("require_minimum");
    minimum.show(`Minimum ${points(least)} to bank`, trait("require_minimum"), switchable);
    coach.show("Coach", trait("coach"), !locked.includes("coach"));
    pace.show(speed.get() ?? "normal");
  }

  return { element: h("div", "fk-form", minimum.element, coach.element, pace.element), show };
}
