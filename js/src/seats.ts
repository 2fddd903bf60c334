/** Set-up's list of who else is at the table. */

import { menuOf, textField } from "./controls";
import { button, h } from "./dom";
import type { Opponent } from "./messages";

export const LEVELS = ["easy", "medium", "hard", "optimal"];
const [MOST_RIVALS, MOST_COMPUTERS] = [5, 3];

export function createSeats(change: (rivals: Opponent[]) => void) {
  let rivals: Opponent[] = [];
  const edit = (place: number, ...instead: Opponent[]) => change(rivals.toSpliced(place, 1, ...instead));

  // All are made at once and only hidden, so that an update never takes the focus away.
  const rows = Array.from({ length: MOST_RIVALS }, (_, place) => {
    const seat = `Seat ${place + 2}`;
    const name = textField(`${seat}: name`, 100, (text) => edit(place, { kind: "human", name: text }));
    const level = menuOf(`${seat}: computer`, LEVELS, (kind) => edit(place, { kind, name: "" }));
    const computer = h("label", "fk-field", h("span", {}, `${seat}: computer`), level);
    const remove = button("fk-quiet", () => edit(place), "Remove");
    remove.ariaLabel = `Remove ${seat.toLowerCase()}`;
    return { element: h("div", "fk-seat", name.element, computer, remove), name, level, computer, remove };
  });

  function addPerson() {
    let number = rivals.length + 2;
    while (rivals.some(({ name }) => name === `Player ${number}`)) number++;
    wantsName = rivals.length;
    edit(rivals.length, { kind: "human", name: `Player ${number}` });
  }

  const person = button("fk-quiet", addPerson, "Add a person");
  const computer = button("fk-quiet", () => edit(rivals.length, { kind: "medium", name: "" }), "Add a computer");
  const element = h("div", "fk-seats", ...rows.map((row) => row.element), h("div", "fk-pair", person, computer));
  let wantsName: number | null = null;

  function show(latest: Opponent[]) {
    rivals = latest;
    rows.forEach((row, place) => {
      const { kind = "", name = "" } = rivals[place] ?? {};
      row.element.hidden = !kind;
      row.computer.hidden = !(row.name.element.hidden = kind !== "human");
      row.name.show(name, "");
      row.level.value = kind;
      row.remove.hidden = rivals.length < 2;
    });
    person.hidden = rivals.length >= MOST_RIVALS;
    computer.hidden = person.hidden || rivals.filter(({ kind }) => kind !== "human").length >= MOST_COMPUTERS;
    if (wantsName !== null && rivals[wantsName]) {
      rows[wantsName]?.name.input.focus();
      rows[wantsName]?.name.input.select();
      wantsName = null;
    }
  }

  return { element, show, revert: () => rows.forEach((row) => row.name.revert()) };
}
