/** The game widget's entry point: it turns traits into scenes, and taps into requests. */

import type { AnyModel, RenderProps } from "@anywidget/types";
import { focused, fromKernel, h } from "./dom";
import { linkParameters, themedRoot } from "./host";
import { connect } from "./kernel";
import { guardKeys } from "./keys";
import { createMenu } from "./menu";
import { createPlayback } from "./playback";
import { createResult } from "./result";
import { completion, has, refusal, toMask, toPositions } from "./selection";
import { createTable, type Scene } from "./table";
import type { Action, Frame, Mask, Options, Retry, Review, Traits } from "./types";
import { percent, points } from "./words";

const OPTIONS = ["mode", "difficulty", "opponents", "seed", "require_minimum", "coach", "hints"] as const;
const MOVES_THE_GAME = ["roll", "bank", "new", "set"];

function mount(model: AnyModel<Traits>, el: HTMLElement, signal: AbortSignal) {
  const readBoard = () => ({ ...model.get("_setup"), ...model.get("_board"), log: model.get("_log") });
  let board = readBoard();
  let records = model.get("_records");
  let frame = board.frames[0];
  let selected: Mask = 0;
  let message = "";
  let advised: Action | null = null;
  let retry: Retry | null = null;
  let review: HTMLElement | null = null;
  let retryButton: HTMLElement | null = null;
  let toldNotice = "";

  const root = themedRoot("fk-game", "Farkle", signal);
  const kernel = connect(model as AnyModel, signal, [...OPTIONS, "_board", "_records", "selection"], sync);
  const playback = createPlayback(signal, onFrame);
  const table = createTable({ tap, act, autoSelect, hint, say, leaveRetry, skip: playback.skip });
  const result = createResult(signal, () => menu.newGame(), openReview);
  const felt = h("div", "fk-felt", table.cards, h("div", "fk-stage", table.play, result.element));
  const voice = h("div", { class: "fk-voice", role: "log", "aria-live": "polite", "aria-label": "Commentary" });
  const menu = createMenu(kernel, felt, goHome, () => ({
    options: Object.fromEntries(OPTIONS.map((name) => [name, model.get(name)])) as unknown as Options,
    board,
    records,
    turnsDone: frame.turnsDone,
    inMidGame: board.started && frame.kind !== "over",
  }));

  function phase(): Scene["phase"] {
    if (retry) return "retry";
    if (playback.playing()) return "playback";
    return board.prompt ? "move" : "over";
  }

  /** The open choices, if the player may touch the dice now. */
  function prompt() {
    if (retry) return retry.prompt;
    return phase() === "move" && !kernel.awaits(...MOVES_THE_GAME) ? board.prompt : null;
  }

  function draw() {
    const hadFocus = root.contains(focused(root));
    const now = phase();
    if (now !== "playback") records = model.get("_records"); // Any sooner would give the ending away.
    const offered = now === "playback" ? null : (retry ?? board).prompt;
    table.draw({
      board,
      frame: retry?.frame ?? frame,
      selected: now === "playback" ? toMask(frame.picked) : selected,
      choice: offered?.choices[selected],
      goal: selected && offered ? completion(offered, selected) : undefined,
      phase: now,
      coach: model.get("coach"),
      hints: model.get("hints"),
      advised,
      message,
    });
    result.draw(now === "over" ? board.result : null, records);
    menu.draw();
    root.dataset.phase = kernel.awaits(...MOVES_THE_GAME) ? "waiting" : now;
    if (records.notice !== toldNotice) kernel.report((toldNotice = records.notice));
    // If the focused die or button has gone, the next key would reach the notebook.
    const holder = focused(root);
    if (hadFocus && (!holder || !root.contains(holder) || holder.closest("[hidden], [inert]"))) goHome();
  }

  function goHome() {
    const mainButton = phase() === "over" ? result.element.querySelector("button") : table.rollButton;
    const place = menu.sheet.current() || !mainButton ? root : mainButton;
    place.focus({ preventScroll: true });
  }

  function announce(text: string) {
    if (!text) return;
    voice.append(h("p", {}, text));
    if (voice.childElementCount > 8) voice.firstChild?.remove();
  }

  function say(text: string) {
    announce((message = text));
    draw();
  }

  function onFrame(next: Frame, skipped: Frame[]) {
    const endings = skipped.filter(({ kind }) => kind === "bank" || kind === "farkle");
    announce([...endings, next].map(({ spoken }) => spoken).join(" "));
    [frame, message, advised] = [next, next.text, null];
    draw();
  }

  /** Catches up with the traits. Safe to call at any time. */
  function sync() {
    const [previous, latest] = [board, readBoard()];
    const moved = latest.revision !== previous.revision;
    if (moved) [board, retry] = [latest, null];
    // While taps are on their way, the kernel's selection is older than ours.
    if (!retry && (moved || !kernel.awaits("select", "roll", "bank"))) selected = toMask(model.get("selection"));
    if (latest.game !== previous.game) {
      if (menu.sheet.current() === "Review") menu.sheet.close();
      playback.jumpTo(board);
    } else if (moved) playback.add(board);
    draw();
  }

  function select(mask: Mask) {
    const choice = prompt()?.choices[mask];
    [selected, advised, message] = [mask, null, retry?.frame.text ?? ""];
    if (!retry) kernel.ask("select", { revision: board.revision, selection: toPositions(mask) });
    if (choice) announce(`${choice.reading}: ${points(choice.points)}.`);
    if (choice?.odds) announce(`Farkle risk ${percent(choice.odds.risk)}.`);
    draw();
  }

  function tap(position: number) {
    const [open, face] = [prompt(), (retry?.frame ?? frame).dice[position]];
    if (!open || !face) return;
    const reason = has(selected, position) ? null : refusal(open, selected, position, face);
    if (!reason) return select(selected ^ (1 << position));
    table.shake(position);
    say(reason);
  }

  function autoSelect() {
    const best = prompt()?.auto;
    if (best) select(best);
  }

  function act(action: Action) {
    const open = prompt();
    if (!open) return;
    const choice = open.choices[selected];
    if (open.auto && !choice) return say(selected ? "Those dice do not score yet." : "Pick some scoring dice first.");
    if (action === "bank" && !choice) return say("Roll first.");
    if (action === "bank" && !choice?.canBank)
      return say(`Your first bank must be ${points((retry?.frame ?? frame).needs)} or more.`);
    const verdict = choice?.verdicts?.[action];
    if (verdict) return say(verdict.best ? `✓ The best move. ${verdict.text}` : verdict.text);
    kernel.ask(action, { revision: board.revision, selection: toPositions(selected) });
    root.dataset.phase = kernel.awaits(action) ? "waiting" : phase();
  }

  function hint() {
    if (retry || !prompt()?.auto || !model.get("coach") || !model.get("hints")) return;
    kernel.ask<{ text: string; action: Action }>("hint", { revision: board.revision }, ({ text, action }) => {
      if (kernel.awaits("select")) return; // Other dice have been picked since.
      advised = action;
      say(text);
    });
  }

  function openReview() {
    kernel.ask<Review>("review", {}, ({ html, retries }) => {
      review = fromKernel(html);
      review.querySelectorAll<HTMLElement>("[data-retry]").forEach((again, index) => {
        again.classList.add("fk-quiet");
        again.addEventListener("click", () => {
          retryButton = again;
          startRetry(retries[index] ?? null);
        });
      });
      menu.sheet.open("Review", review);
    });
  }

  function startRetry(position: Retry | null) {
    [retry, selected] = [position, 0];
    menu.sheet.close();
    say(position?.frame.text ?? "");
    announce(position?.frame.dice.join(", ") ?? "");
  }

  function leaveRetry() {
    [retry, selected, message] = [null, 0, ""];
    draw();
    if (review) menu.sheet.open("Review", review);
    retryButton?.focus();
  }

  function onKey(key: string) {
    const covered = Boolean(menu.sheet.current()) || menu.sheet.asking();
    const shortcuts: Record<string, (() => void) | undefined> = covered
      ? { escape: menu.sheet.close }
      : {
          r: () => act("roll"),
          b: () => act("bank"),
          a: autoSelect,
          h: hint,
          s: playback.skip,
          escape: retry ? leaveRetry : playback.skip,
          ...Object.fromEntries([1, 2, 3, 4, 5, 6].map((digit) => [digit, () => tap(digit - 1)])),
        };
    shortcuts[key]?.();
    return key in shortcuts;
  }

  guardKeys(root, signal, onKey);
  root.append(menu.element, h("div", "fk-body", felt, ...menu.sheet.elements, kernel.notice), voice);
  el.append(root);
  selected = toMask(model.get("selection"));
  playback.jumpTo(board);
  kernel.ask("hello", linkParameters());
}

export default {
  render({ model, el }: RenderProps<Traits>) {
    const view = new AbortController();
    mount(model, el, view.signal);
    return () => view.abort();
  },
};
