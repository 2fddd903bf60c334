/** The classroom's entry point: a name box for students, or the leaderboard for the projector. */

import type { AnyModel, RenderProps } from "@anywidget/types";
import { face } from "./dice";
import { button, fromKernel, h } from "./dom";
import { downloadCsv, linkParameters, remembered, themedRoot } from "./host";
import { connect, type Kernel } from "./kernel";
import { guardKeys } from "./keys";

const REFRESH_MS = 2000;

interface Welcome {
  student: string | null;
  playing: string | null;
}

interface Results {
  version: string;
  title: string;
  html: string;
  csv: string;
}

function nameForm({ playing }: Welcome, join: (name: string) => void, showResults: () => void) {
  // Kept for this tab only, since the next student may use the same computer.
  const lastName = remembered("farkle-name", "sessionStorage");
  const name = h("input", { type: "text", maxlength: 100, autocomplete: "off", value: lastName.get() ?? "" });
  function submit() {
    lastName.set(name.value);
    join(name.value);
  }
  name.addEventListener("keydown", (event) => event.key === "Enter" && !event.isComposing && submit());
  return h(
    "div",
    "fk-welcome",
    h("div", { class: "fk-dice-row", "aria-hidden": "true" }, ...[1, 5, 1].map(face)),
    h("b", "fk-headline", "Farkle"),
    playing && h("p", {}, `Ten turns on the dice of ${playing}. Your first finished game goes on the leaderboard.`),
    h("label", "fk-field", h("span", {}, "Your name"), name),
    h(
      "div",
      "fk-result-buttons",
      button("fk-action fk-roll", submit, "Play"),
      button("fk-action", showResults, "Leaderboard"),
    ),
  );
}

/** Refreshes until `signal` fires. Students' pages do not poll, so their idle kernels can be culled. */
function leaderboard(kernel: Kernel, signal: AbortSignal, back: (() => void) | null) {
  let latest: Results | null = null;
  const [title, body] = [h("b", "fk-title", "Leaderboard"), h("div")];
  const download = button("fk-quiet", () => latest && downloadCsv("farkle_results.csv", latest.csv), "Download CSV");
  function refresh() {
    if (kernel.awaits("results")) return;
    kernel.ask<Results>("results", { seen: latest?.version ?? null }, (results) => {
      latest = results;
      title.textContent = `Leaderboard for ${results.title}`;
      body.replaceChildren(fromKernel(results.html));
      kernel.report("");
    });
  }
  const timer = setInterval(refresh, REFRESH_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
  refresh();
  return h(
    "div",
    "fk-projector",
    h("div", "fk-desk-line", title, download, back && button("fk-quiet", back, "Back")),
    body,
  );
}

function mount(model: AnyModel, el: HTMLElement, signal: AbortSignal) {
  const root = themedRoot("fk-desk", "Farkle classroom", signal);
  const kernel = connect(model, signal, [], () => undefined);
  const page = h("div");
  const link = linkParameters();
  let polling = new AbortController();
  signal.addEventListener("abort", () => polling.abort());

  function show(view: string, build: () => HTMLElement) {
    const hadFocus = root.matches(":focus-within");
    polling.abort();
    polling = new AbortController();
    kernel.report("");
    root.dataset.view = view;
    page.replaceChildren(build());
    if (hadFocus) (page.querySelector("input") ?? root).focus();
  }

  function welcome(state: Welcome) {
    const showResults = () => show("results", () => leaderboard(kernel, polling.signal, () => welcome(state)));
    const join = (name: string) => kernel.ask("join", { name }, welcome);
    const leave = () => kernel.ask("leave", {}, welcome);
    if (link.projector && link.projector !== "0") show("projector", () => leaderboard(kernel, polling.signal, null));
    else if (state.student === null) show("name", () => nameForm(state, join, showResults));
    else {
      const who = h("span", {}, "Playing as ", h("b", {}, h("bdi", {}, state.student)));
      const buttons = [button("fk-quiet", showResults, "Leaderboard"), button("fk-quiet", leave, "Change name")];
      show("seated", () => h("div", "fk-desk-line", who, ...buttons));
    }
  }

  guardKeys(root, signal, () => false);
  root.append(page, kernel.notice);
  el.append(root);
  kernel.ask("hello", link, welcome);
}

export default {
  render({ model, el }: RenderProps) {
    const view = new AbortController();
    mount(model, el, view.signal);
    return () => view.abort();
  },
};
