/** Game codes: a student copies one, and the teacher pastes them all. */

import { button, h, setAttribute, setText } from "./dom";
import { copyFrom } from "./host";
import type { Kernel } from "./kernel";
import type { Refusal } from "./messages";

// Just over what Python accepts, so that it can say so. Much more would break the connection.
const MOST_SENT = 2_000_001;

export function codeToCopy(code: string) {
  const box = h("input", { type: "text", readonly: "", value: code, "aria-label": "Your game's code, to hand in" });
  const label = h("span", { "aria-live": "polite" }, "Copy code");
  const afterCopying = (copied: boolean) => setText(label, copied ? "Copied" : "Press Ctrl+C or ⌘C");
  box.addEventListener("click", () => box.select());
  return h(
    "div",
    "fk-code",
    box,
    button("fk-quiet", () => void copyFrom(box).then(afterCopying), label),
  );
}

export function handInPanel(kernel: Kernel, onAdded: () => void) {
  const text = h("textarea", { rows: 4, spellcheck: "false" });
  const [summary, refusals] = [h("b", { role: "status" }), h("ul")];
  const opener = button("fk-quiet", () => show(Boolean(element.hidden)), "Hand in codes");
  const element = h(
    "div",
    "fk-hand-in",
    h("label", {}, "Paste anything with the students' codes in it: a form's answers, a chat, a list.", text),
    h(
      "div",
      "fk-desk-line",
      summary,
      button("fk-quiet", add, "Add"),
      button("fk-quiet", () => show(false), "Close"),
    ),
    refusals,
  );

  function show(wanted: boolean) {
    element.hidden = !wanted;
    setAttribute(opener, "aria-expanded", wanted);
    (wanted ? text : opener).focus();
  }

  function refusalLine({ words, namesake }: Refusal) {
    const line = h("li", {}, h("span", {}, words));
    function countIt(code: string) {
      kernel.ask("HandIn", { text: code, namesake: true }, (receipt) => {
        line.remove();
        setText(summary, receipt.summary);
        text.focus();
        onAdded();
      });
    }
    if (namesake) line.append(button("fk-quiet", () => countIt(namesake), "Another student: count it"));
    return line;
  }

  function add() {
    const pasted = text.value;
    kernel.ask("HandIn", { text: [...pasted].slice(0, MOST_SENT).join(""), namesake: false }, (receipt) => {
      setText(summary, receipt.summary);
      refusals.replaceChildren(...receipt.refusals.map(refusalLine));
      // What has a refusal in it stays, since the refusals count its lines.
      if (receipt.saved && !receipt.refusals.length && text.value === pasted) text.value = "";
      onAdded();
    });
  }

  element.hidden = true;
  setAttribute(opener, "aria-expanded", false);
  return { element, opener, close: () => element.hidden || show(false) };
}
