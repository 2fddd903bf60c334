// src/keys.ts
var SUPPRESS = "data-lm-suppress-shortcuts";
var forTheHost = (event) => event.ctrlKey || event.metaKey || event.altKey || event.shiftKey && event.key === "Enter";
function guardKeys(root, signal, onKey) {
  const mark = (event) => {
    const ours = event.composedPath().filter((node) => node instanceof Element && root.contains(node));
    if (forTheHost(event)) for (const element of ours) element.removeAttribute(SUPPRESS);
    else ours[0]?.setAttribute(SUPPRESS, "true");
  };
  window.addEventListener("keydown", mark, { capture: true, signal });
  root.addEventListener("keydown", (event) => {
    if (forTheHost(event)) return;
    event.stopPropagation();
    const typing = event.target instanceof HTMLInputElement && event.target.type === "text";
    if (event.repeat && event.key === "Enter") event.preventDefault();
    if (event.repeat || typing && event.key !== "Escape") return;
    const key = /^Digit(\d)$/.exec(event.code)?.[1] ?? event.key.toLowerCase();
    if (onKey(key)) event.preventDefault();
  });
}

// src/dom.ts
var present = (children) => children.filter((child) => Boolean(child));
function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  const all = typeof attributes === "string" ? { class: attributes } : attributes;
  for (const [name, value] of Object.entries(all)) element.setAttribute(name, String(value));
  if (element.tabIndex >= 0 || "tabindex" in all) element.setAttribute(SUPPRESS, "true");
  element.append(...present(children));
  return element;
}
function button(className, onPress, ...children) {
  const element = h("button", { type: "button", class: className }, ...children);
  element.addEventListener("click", (event) => event.detail < 2 && onPress());
  return element;
}
function fromKernel(html) {
  const element = h("div", "fk-report");
  element.innerHTML = html;
  for (const focusable of element.querySelectorAll("button, [tabindex]")) focusable.setAttribute(SUPPRESS, "true");
  return element;
}
function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}
var reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
var uniqueId = () => `fk-${Math.random().toString(36).slice(2)}`;

// src/dice.ts
var face = (pips) => h("span", { class: "fk-face", "data-face": pips });

// src/host.ts
function themedRoot(className, label, signal) {
  const classes = `fk ${className} tex2jax_ignore mathjax_ignore`;
  const root = h("div", { class: classes, role: "group", "aria-label": label, tabindex: -1, lang: "en" });
  const { body } = document;
  const follow = () => {
    const dark = body.matches('[data-jp-theme-light="false"], .vscode-dark, .dark') || body.matches(".vscode-high-contrast:not(.vscode-high-contrast-light)");
    root.dataset.theme = dark ? "dark" : "light";
  };
  const observer = new MutationObserver(follow);
  observer.observe(body, { attributeFilter: ["class", "data-jp-theme-light"] });
  signal.addEventListener("abort", () => observer.disconnect());
  follow();
  return root;
}
function linkParameters() {
  const query = new URLSearchParams(location.search);
  return { daily: query.get("daily"), seed: query.get("seed"), projector: query.get("projector") };
}
function remembered(key, where) {
  let value = null;
  const attempt = (use) => {
    try {
      use(window[where]);
    } catch {
    }
  };
  attempt((storage) => value = storage.getItem(key));
  return {
    get: () => value,
    set(next) {
      value = next;
      attempt((storage) => storage.setItem(key, next));
    }
  };
}
function downloadCsv(name, text) {
  const href = URL.createObjectURL(new Blob(["\uFEFF", text], { type: "text/csv" }));
  h("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

// src/kernel.ts
var SLOW_MS = 1200;
var SILENT_MS = 5e3;
var WAITING = "Waiting for Python. The game carries on when it is free.";
var SILENT = "Still waiting for Python. If the kernel was restarted or has stopped, run the cell again or reload the page.";
var GONE = "Python is no longer connected. Run the cell again, or reload the page.";
function listen(model, event, signal, handler) {
  model.on(event, handler);
  signal.addEventListener("abort", () => model.off(event, handler));
}
function connect(model, signal, watched, onUpdate) {
  const view = uniqueId();
  let pending = [];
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
  function report(message) {
    if (!message && dismiss.matches(":focus")) notice.closest(".fk")?.focus();
    problem = message;
    draw();
  }
  function setDelay(message, next, after = 0) {
    clearTimeout(timer);
    if (next) timer = setTimeout(next, after);
    delay = message;
    bar.hidden = true;
    draw();
  }
  function expectAnswer() {
    setDelay("", () => setDelay(WAITING, () => setDelay(SILENT), SILENT_MS - SLOW_MS), SLOW_MS);
  }
  function ask(type, details = {}, onAnswer) {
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
    const reply = model.get("_replies")[view];
    const answered = reply && pending.find(({ id }) => id === reply.id);
    if (!answered) return onUpdate();
    pending = pending.filter(({ id }) => id > reply.id);
    if (pending.length) expectAnswer();
    else setDelay("");
    if (reply.error) report(reply.error);
    onUpdate();
    if (reply.data) answered.onAnswer?.(reply.data);
  }
  for (const trait of [...watched, "_replies"]) {
    listen(model, `change:${trait}`, signal, () => {
      if (!updateDue) queueMicrotask(takeUpdate);
      updateDue = true;
    });
  }
  listen(model, "msg:custom", signal, ({ label, progress }) => {
    if (!pending.length) return;
    setDelay(`${label}…`, expectAnswer, SILENT_MS);
    Object.assign(bar, { hidden: false, value: progress });
  });
  signal.addEventListener("abort", () => clearTimeout(timer));
  draw();
  return { ask, report, notice, awaits: (...types) => pending.some(({ type }) => types.includes(type)) };
}

// src/desk.ts
var REFRESH_MS = 2e3;
function nameForm({ playing }, join, showResults) {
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
      button("fk-action", showResults, "Leaderboard")
    )
  );
}
function leaderboard(kernel, signal, back) {
  let latest = null;
  const [title, body] = [h("b", "fk-title", "Leaderboard"), h("div")];
  const download = button("fk-quiet", () => latest && downloadCsv("farkle_results.csv", latest.csv), "Download CSV");
  function refresh() {
    if (kernel.awaits("results")) return;
    kernel.ask("results", { seen: latest?.version ?? null }, (results) => {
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
    body
  );
}
function mount(model, el, signal) {
  const root = themedRoot("fk-desk", "Farkle classroom", signal);
  const kernel = connect(model, signal, [], () => void 0);
  const page = h("div");
  const link = linkParameters();
  let polling = new AbortController();
  signal.addEventListener("abort", () => polling.abort());
  function show(view, build) {
    const hadFocus = root.matches(":focus-within");
    polling.abort();
    polling = new AbortController();
    kernel.report("");
    root.dataset.view = view;
    page.replaceChildren(build());
    if (hadFocus) (page.querySelector("input") ?? root).focus();
  }
  function welcome(state) {
    const showResults = () => show("results", () => leaderboard(kernel, polling.signal, () => welcome(state)));
    const join = (name) => kernel.ask("join", { name }, welcome);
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
var desk_default = {
  render({ model, el }) {
    const view = new AbortController();
    mount(model, el, view.signal);
    return () => view.abort();
  }
};
export {
  desk_default as default
};
