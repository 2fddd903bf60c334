/** The set-up and gear panels. Their controls are made once and then follow the traits. */

import { h, uniqueId } from "./dom";
import { speed, SPEEDS } from "./playback";
import type { Board, Options } from "./types";
import { capital, points } from "./words";

export type Change = (name: keyof Options, value: string | number | boolean) => void;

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

export function createSetup(change: Change) {
  const mode = segments<string>("Game", ["classic", "quick", "daily"], (value) => change("mode", value));
  const levels = ["easy", "medium", "hard", "optimal"];
  const difficulty = segments("Difficulty", levels, (value) => change("difficulty", value));
  const opponents = segments<number>("Opponents", [1, 2, 3], (value) => change("opponents", value));
  const about = h("p", "fk-note");
  const seed = h("input", { type: "text", maxlength: 200, autocomplete: "off" });
  let shownSeed = "";
  const commitSeed = () => seed.value !== shownSeed && change("seed", (shownSeed = seed.value));
  seed.addEventListener("change", commitSeed);
  const seedField = h("label", "fk-field", h("span", {}, "Seed: the same text gives everyone the same dice"), seed);
  const element = h("div", "fk-form", mode.element, difficulty.element, opponents.element, seedField, about);

  function show(options: Options, board: Board) {
    const daily = options.mode === "daily";
    mode.show(options.mode);
    difficulty.show(options.difficulty);
    opponents.show(board.customOpponents ? 0 : options.opponents);
    difficulty.element.hidden = daily || board.customOpponents;
    opponents.element.hidden = daily || board.customOpponents;
    if (options.seed !== shownSeed) seed.value = shownSeed = options.seed;
    seed.placeholder = daily ? "Today's Daily, or a date such as 2026-12-25" : "Fresh dice";
    const estimated = !daily && options.difficulty === "optimal" && options.opponents > 1;
    const caveat = estimated ? " Against two or more rivals, Optimal plays by an estimate." : "";
    about.textContent = board.howToPlay.at(-1) + caveat;
  }

  return { element, show };
}

export function createGear(change: Change) {
  const minimum = toggle("Applies to each player's first bank.", (on) => change("require_minimum", on));
  const coach = toggle("Shows the odds for the dice you pick, and gives hints.", (on) => change("coach", on));
  const pace = segments("Computers' speed", Object.keys(SPEEDS), speed.set);

  function show(options: Options, board: Board) {
    minimum.show(`Minimum ${points(board.minimum)} to bank`, options.require_minimum, board.minimum > 0);
    coach.show("Coach", options.coach, options.hints);
    pace.show(speed.get() ?? "normal");
  }

  return { element: h("div", "fk-form", minimum.element, coach.element, pace.element), show };
}
