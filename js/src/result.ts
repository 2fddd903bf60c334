/** The end of a game, laid over the table. */

import { animate, button, h, present, setText } from "./dom";
import { copyFrom } from "./host";
import type { Records, Result } from "./types";
import { points } from "./words";

const DAY_MS = 86_400_000;

export const statistic = (label: string, value: string | HTMLElement) =>
  h("div", "fk-statistic", h("b", {}, value), " ", h("small", {}, label));

function untilMidnight() {
  const minutes = Math.ceil((DAY_MS - (Date.now() % DAY_MS)) / 60_000);
  return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

function throwConfetti(over: HTMLElement) {
  const sky = h("div", { class: "fk-confetti", "aria-hidden": "true" });
  over.append(sky);
  for (let count = 0; count < 36; count++) {
    const scrap = sky.appendChild(h("i", { style: `left:${Math.random() * 100}%;--hue:${count * 47}` }));
    const fall = [{ opacity: 1 }, { opacity: 0, translate: "0 340px", rotate: `${Math.random() * 900}deg` }];
    animate(scrap, fall, { duration: 1400 + Math.random() * 1200, delay: Math.random() * 500, easing: "ease-in" });
  }
}

export function createResult(signal: AbortSignal, onAgain: () => void, onReview: () => void) {
  const element = h("div", { class: "fk-result", role: "group", "aria-label": "Result", hidden: "" });
  const [countdown, statistics] = [h("span"), h("div", "fk-statistics")];
  let shown = "";
  let timer = 0;
  signal.addEventListener("abort", () => clearInterval(timer));

  function sharing(daily: NonNullable<Result["daily"]>) {
    const box = h("textarea", { readonly: "", rows: 3, "aria-label": "Summary to copy", hidden: "" }, daily.summary);
    const label = h("span", { "aria-live": "polite" }, "Copy summary");
    const copy = button("fk-action", () => void copyFrom(box).then(afterCopying), label);
    const turns = daily.turns.map((banked) => (banked ? points(banked) : "Farkle")).join(", ");
    const marks = h(
      "div",
      { class: "fk-marks", role: "img", "aria-label": `Turns: ${turns}`, title: turns },
      daily.marks,
    );
    function afterCopying(copied: boolean) {
      setText(label, copied ? "Copied" : "Press Ctrl+C or ⌘C");
      marks.hidden = !(box.hidden = copied);
      if (copied) copy.focus();
    }
    return { marks, key: h("small", { "aria-hidden": "true" }, daily.key), box, copy };
  }

  function build({ title, detail, daily, celebrate }: Result) {
    const share = daily && sharing(daily);
    const buttons = [button("fk-action fk-roll", onAgain, "Play again"), button("fk-action", onReview, "Review")];
    const parts = [
      h("b", "fk-headline", title),
      h("p", {}, detail),
      share?.marks,
      share?.key,
      share?.box,
      daily && statistics,
    ];
    element.replaceChildren(...present(parts), h("div", "fk-result-buttons", ...buttons, share?.copy));
    if (celebrate) throwConfetti(element);
    if (daily?.dated) timer = setInterval(() => setText(countdown, untilMidnight()), 10_000);
  }

  function drawStatistics({ bestPlay, dated }: NonNullable<Result["daily"]>, records: Records) {
    setText(countdown, untilMidnight());
    const figures = [
      bestPlay !== null && statistic("Best play, same dice", points(bestPlay)),
      records.bestOnSeed !== null &&
        statistic(dated ? "Your best today" : "Your best here", points(records.bestOnSeed)),
      dated && statistic("Your best ever", points(records.bestDaily)),
      dated && statistic("Next Daily in", countdown),
    ];
    statistics.replaceChildren(...present(figures));
  }

  function draw(result: Result | null, records: Records) {
    element.hidden = !result;
    if (JSON.stringify(result) !== shown) {
      shown = JSON.stringify(result);
      clearInterval(timer);
      if (result) build(result);
    }
    if (result?.daily) drawStatistics(result.daily, records);
  }

  return { element, draw };
}
