/** Requests to Python, and what to tell the player when no answer comes. */

import type { AnyModel } from "@anywidget/types";
import { button, h, setText, uniqueId } from "./dom";
import type { Answering } from "./types";

const SLOW_MS = 1200;
const SILENT_MS = 5000;
const WAITING = "Waiting for Python. The game carries on when it is free.";
// A busy kernel and a dead one look the same from here.
const SILENT =
  "Still waiting for Python. If the kernel was restarted or has stopped, run the cell again or reload the page.";
const GONE = "Python is no longer connected. Run the cell again, or reload the page.";

interface Request {
  id: number;
  type: string;
  onAnswer?: (data: never) => void;
}

function listen(model: AnyModel, event: string, signal: AbortSignal, handler: (...data: never[]) => void) {
  model.on(event, handler as () => void);
  signal.addEventListener("abort", () => model.off(event, handler as () => void));
}

/** `onUpdate` is called after each answer, and whenever a `watched` trait changes. */
export function connect(model: AnyModel, signal: AbortSignal, watched: string[], onUpdate: () => void) {
  const view = uniqueId();
  let pending: Request[] = [];
  let lastId = 0;
  let timer = 0;
  let updateDue = false;
  let delay = "";
  let problem = "";

  const text = h("span", { role: "alert" });
  const bar = h("progress", { max: 100, "aria-label": "Progress", hidden: "" });
  const dismiss = button("fk-quiet", () => report(""), "OK");
  const notice = h("div", "fk-notice", text, bar, dismiss);

  function draw() {
    setText(text, delay || problem);
    notice.classList.toggle("fk-shown", Boolean(delay || problem));
    dismiss.hidden = Boolean(delay) || !problem;
  }

  function report(message: string) {
    if (!message && dismiss.matches(":focus")) notice.closest<HTMLElement>(".fk")?.focus();
    problem = message;
    draw();
  }

  function setDelay(message: string, next?: () => void, after = 0) {
    clearTimeout(timer);
    if (next) timer = setTimeout(next, after);
    delay = message;
    bar.hidden = true;
    draw();
  }

  function expectAnswer() {
    setDelay("", () => setDelay(WAITING, () => setDelay(SILENT), SILENT_MS - SLOW_MS), SLOW_MS);
  }

  function ask<Data>(type: string, details: object = {}, onAnswer?: (data: Data) => void) {
    try {
      model.send({ ...details, type, view, id: ++lastId });
    } catch {
      setDelay(GONE);
      return;
    }
    if (pending.push({ id: lastId, type, onAnswer }) === 1) expectAnswer();
  }

  function takeUpdate() {
    updateDue = false;
    if (signal.aborted) return;
    const reply = (model.get("_replies") as Answering["_replies"])[view];
    const answered = reply && pending.find(({ id }) => id === reply.id);
    if (!answered) return onUpdate();
    pending = pending.filter(({ id }) => id > reply.id);
    if (pending.length) expectAnswer();
    else setDelay("");
    if (reply.error) report(reply.error);
    onUpdate();
    if (reply.data) answered.onAnswer?.(reply.data as never);
  }

  // One update changes several traits, and is taken once, when they are all in place.
  for (const trait of [...watched, "_replies"]) {
    listen(model, `change:${trait}`, signal, () => {
      if (!updateDue) queueMicrotask(takeUpdate);
      updateDue = true;
    });
  }
  listen(model, "msg:custom", signal, ({ label, progress }: { label: string; progress: number }) => {
    if (!pending.length) return;
    setDelay(`${label}…`, expectAnswer, SILENT_MS);
    Object.assign(bar, { hidden: false, value: progress });
  });
  signal.addEventListener("abort", () => clearTimeout(timer));
  draw();

  return { ask, report, notice, awaits: (...types: string[]) => pending.some(({ type }) => types.includes(type)) };
}

export type Kernel = ReturnType<typeof connect>;
