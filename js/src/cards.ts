/** A score card for each player. */

import { animate, h, setText } from "./dom";
import type { Board, Frame } from "./types";
import { points } from "./words";

function createCard() {
  const parts = {
    name: h("bdi", "fk-name"),
    level: h("span", "fk-level"),
    total: h("b", "fk-total"),
    remark: h("span", "fk-remark"),
    fill: h("span"),
  };
  const element = h(
    "li",
    "fk-card",
    h("div", "fk-card-line", parts.name, parts.level),
    h("div", "fk-card-line", parts.total, parts.remark),
    h("div", "fk-progress", parts.fill),
  );
  return { element, ...parts };
}

function remark(board: Board, frame: Frame, seat: number) {
  if (!frame.scores[seat] && frame.needs && frame.kind !== "over") return `needs ${points(frame.needs)} to open`;
  const last = board.log.slice(0, frame.turnsDone).findLast((turn) => turn.seat === seat);
  if (!last) return "";
  return last.points ? `+${points(last.points)}` : "Farkle";
}

export function createCards() {
  const element = h("ul", { class: "fk-cards", "aria-label": "Scores" });
  let cards: ReturnType<typeof createCard>[] = [];

  function draw(board: Board, frame: Frame) {
    if (cards.length !== board.seats.length) {
      cards = board.seats.map(createCard);
      element.replaceChildren(...cards.map((card) => card.element));
      element.dataset.seats = String(cards.length);
    }
    cards.forEach((card, seat) => {
      const score = frame.scores[seat] ?? 0;
      const { name = "", level } = board.seats[seat] ?? {};
      const progress = board.turns ? frame.turnsDone / board.turns : score / (board.target ?? 1);
      if (score && card.total.textContent && card.total.textContent !== points(score)) {
        animate(card.total, [{ scale: 1.3 }, { scale: 1 }], { duration: 450, easing: "ease-out" });
      }
      setText(card.name, name);
      card.name.title = name;
      setText(card.level, board.turns ? `Turn ${Math.min(frame.round, board.turns)} of ${board.turns}` : (level ?? ""));
      setText(card.total, points(score));
      setText(card.remark, remark(board, frame, seat));
      card.fill.style.width = `${100 * Math.min(1, progress)}%`;
      card.element.ariaCurrent = String(seat === frame.seat);
    });
  }

  return { element, draw };
}
