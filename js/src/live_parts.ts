/** What the teacher's screen and a student's phone both show of a live round: the dice and the stake. */

import { createDice } from "./dice";
import { h, setText, whenChanged } from "./dom";
import type { Live } from "./messages";
import type { Mask } from "./selection";
import { diceCount, points } from "./words";

export const isFarkle = ({ dice, kept }: Live) => dice.length > 0 && !kept.length;

export const turnInWords = ({ turn, turns, stage }: Live) =>
  stage === "joining"
    ? `A live round of ${turns} turn${turns > 1 ? "s" : ""}`
    : stage === "over"
      ? "The round is over"
      : `Turn ${turn} of ${turns}`;

export function createThrow(onTap: (position: number) => void) {
  const dice = createDice(onTap, () => {});
  const [loaded, stake, left] = [h("p", "fk-loaded"), h("b", "fk-stake"), h("span", "fk-left")];
  const element = h("div", "fk-throw", loaded, dice.table, h("div", { role: "status" }, stake, " ", left));
  let frame: Parameters<typeof dice.draw>[0];
  // The dice tumble for each new frame, so there is one for each throw.
  const land = whenChanged((_: string, live: Live) => {
    frame = { kind: isFarkle(live) ? "farkle" : "throw", dice: live.dice, tray: [], allDice: live.dice.length };
  });

  function draw(live: Live, kept: Mask, mayTap: boolean) {
    const [farkle, going] = [isFarkle(live), live.stage === "choosing" || live.stage === "rolling"];
    if (live.dice.length) {
      land(live.throw, live);
      dice.draw(frame, kept, mayTap);
    }
    setText(loaded, live.loaded);
    loaded.hidden = !live.loaded;
    element.classList.toggle("fk-lost", farkle);
    setText(stake, farkle ? "FARKLE!" : points(live.stake));
    const lost = live.stake ? `${points(live.stake)} lost by those who stayed` : "Nothing scores";
    const next = live.hotDice ? "hot dice: " : "";
    setText(left, farkle ? lost : going ? `at stake · ${next}${diceCount(live.diceDue)} left` : "The turn is over");
  }

  return { element, draw, shake: dice.shake };
}
