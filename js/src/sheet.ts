/** The one panel that slides over the table, and the question that can come over that. */

import { button, focused, h } from "./dom";

export type Panel = "Set-up" | "Turn log" | "Records" | "Rules" | "Settings" | "Review";

/** `covered` is made inert while the sheet is open. `home` takes the focus when nothing better can. */
export function createSheet(covered: HTMLElement, home: () => void, onChange: () => void) {
  const title = h("b", "fk-sheet-title");
  const body = h("div", { class: "fk-sheet-body", tabindex: 0, role: "group" });
  // Close is drawn at the top but comes last, so that Tab reaches it on the way out.
  const panel = h(
    "div",
    { class: "fk-sheet", role: "dialog", hidden: "" },
    title,
    body,
    button("fk-quiet fk-close", close, "Close"),
  );
  const question = h("div", { class: "fk-question", hidden: "" });
  let name: Panel | null = null;
  let cancel: (() => void) | null = null;

  function open(wanted: Panel, content: HTMLElement) {
    cancel?.();
    title.textContent = panel.ariaLabel = name = wanted;
    body.ariaLabel = `${wanted} contents`;
    body.replaceChildren(content);
    panel.hidden = false;
    covered.inert = true;
    body.scrollTop = 0;
    body.focus({ preventScroll: true });
    onChange();
  }

  function close() {
    if (cancel) return cancel();
    if (!name) return;
    const hadFocus = panel.contains(focused(panel));
    name = null;
    panel.hidden = true;
    covered.inert = false;
    onChange();
    if (hadFocus) home();
  }

  function confirm(text: string, { yes, no }: { yes: string; no: string }, onYes: () => void, onNo: () => void) {
    cancel?.();
    const asker = focused(panel);
    function answer(then: () => void) {
      cancel = null;
      question.hidden = true;
      panel.inert = false;
      covered.inert = Boolean(name);
      if (name && asker instanceof HTMLElement && panel.contains(asker)) asker.focus();
      else if (name) body.focus();
      else home();
      then();
    }
    cancel = () => answer(onNo);
    const stay = button("fk-quiet", cancel, no);
    const buttons = h(
      "div",
      {},
      stay,
      button("fk-quiet fk-primary", () => answer(onYes), yes),
    );
    question.replaceChildren(h("div", { role: "alertdialog", "aria-label": text }, h("p", {}, text), buttons));
    question.hidden = false;
    panel.inert = covered.inert = true;
    stay.focus({ preventScroll: true });
  }

  return {
    elements: [panel, question],
    open,
    close,
    confirm,
    current: () => name,
    asking: () => Boolean(cancel),
    replace: (content: HTMLElement) => body.firstChild !== content && body.replaceChildren(content),
  };
}
