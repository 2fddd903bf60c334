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
function setEnabled(element, enabled) {
  if (element.ariaDisabled !== String(!enabled)) element.ariaDisabled = String(!enabled);
}
function focused(near) {
  return near.getRootNode().activeElement;
}
var reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
var mayMove = () => !reducedMotion.matches;
function animate(element, keyframes, options) {
  if (mayMove()) element.animate(keyframes, options);
}
var uniqueId = () => `fk-${Math.random().toString(36).slice(2)}`;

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
async function copyFrom(box) {
  try {
    await navigator.clipboard.writeText(box.value);
    return true;
  } catch {
    box.hidden = false;
    box.focus();
    box.select();
    return document.execCommand("copy");
  }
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

// src/selection.ts
var POSITIONS = [0, 1, 2, 3, 4, 5];
var toMask = (positions) => positions.reduce((mask, position) => mask | 1 << position, 0);
var has = (mask, position) => Boolean(mask & 1 << position);
var toPositions = (mask) => POSITIONS.filter((position) => has(mask, position));
var fits = (prompt, mask) => Object.keys(prompt.choices).some((key) => (Number(key) & mask) === mask);
function completion(prompt, selected) {
  const masks = Object.keys(prompt.choices).map(Number);
  const larger = masks.filter((mask) => (mask & selected) === selected);
  larger.sort((a, b) => toPositions(a).length - toPositions(b).length);
  return prompt.choices[larger[0] ?? 0];
}
function refusal(prompt, selected, position, face2) {
  if (fits(prompt, selected | 1 << position)) return null;
  return fits(prompt, 1 << position) ? `That ${face2} does not score together with the dice you have picked.` : `A ${face2} does not score in this throw.`;
}

// src/dice.ts
var between = (low, high) => low + Math.random() * (high - low);
var face = (pips) => h("span", { class: "fk-face", "data-face": pips });
function shake(die) {
  const swings = [0, -7, 6, -5, 3, 0].map((x) => ({ translate: `${x}px 0`, rotate: `${x * 0.8}deg` }));
  animate(die, swings, { duration: 330 });
}
function tumble(die, order) {
  const spin = between(260, 480) * (Math.random() < 0.5 ? -1 : 1);
  const timing = { duration: between(400, 500), delay: order * 18, fill: "backwards" };
  const path = [
    { translate: `${between(-90, -40)}px -70px`, rotate: `${spin}deg`, scale: 1.25, opacity: 0, easing: "ease-in" },
    { translate: "-14px 4px", rotate: `${spin / 5}deg`, scale: 0.96, opacity: 1, offset: 0.5, easing: "ease-out" },
    { translate: "-4px -9px", rotate: `${spin / 22}deg`, scale: 1.05, offset: 0.74, easing: "ease-in" },
    { translate: "0 0", rotate: "0deg", scale: 1, opacity: 1 }
  ];
  animate(die, path, timing);
  const blur = [0, 1, 2, 3].map(() => ({ backgroundImage: `var(--fk-pips-${Math.floor(between(1, 7))})` }));
  animate(die, blur, { ...timing, duration: timing.duration * 0.6 });
}
function slide(die, from) {
  const to = die.getBoundingClientRect();
  const [x, y] = [from.x + from.width / 2 - to.x - to.width / 2, from.y + from.height / 2 - to.y - to.height / 2];
  const path = [
    { translate: `${x}px ${y}px`, scale: from.width / to.width },
    { translate: "0 0", scale: 1 }
  ];
  animate(die, path, { duration: 320, easing: "ease-out" });
}
function createDice(onTap, onTrayTap) {
  const dice = [0, 1, 2, 3, 4, 5].map((position) => {
    const cube = face(position + 1);
    const key = h("kbd", { "aria-hidden": "true" }, String(position + 1));
    const holder = h("button", { type: "button", class: "fk-die", "aria-keyshortcuts": position + 1 }, cube, key);
    holder.addEventListener("click", () => onTap(position));
    return { holder, cube };
  });
  const table2 = h("div", { class: "fk-dice", role: "group", "aria-label": "Dice" }, ...dice.map((die) => die.holder));
  const kept = h("span", { class: "fk-tray-dice", role: "img" });
  const tray = h("div", "fk-tray", h("span", { "aria-hidden": "true" }, "Set aside"), kept);
  kept.addEventListener("click", ({ target }) => {
    if (target === kept) return;
    shake(target);
    onTrayTap();
  });
  let shown;
  function drawTray(frame) {
    const raised = dice.filter((die) => die.holder.ariaPressed === "true").map((die) => die.cube);
    raised.sort((a, b) => Number(a.dataset.face) - Number(b.dataset.face));
    const earlier = shown?.tray.length ?? 0;
    const origins = mayMove() && frame.tray.length - earlier === raised.length ? raised.map((d) => d.getBoundingClientRect()) : [];
    const faces = frame.tray.map(face);
    kept.replaceChildren(...faces);
    kept.ariaLabel = `Set aside: ${frame.tray.join(", ") || "nothing"}`;
    faces.slice(earlier).forEach((die, index) => origins[index] && slide(die, origins[index]));
  }
  function draw(frame, selected, live) {
    const isNew = frame !== shown;
    if (isNew && (!shown || String(frame.tray) !== String(shown.tray))) drawTray(frame);
    const waiting = !frame.dice.length;
    table2.dataset.state = waiting ? "waiting" : frame.kind;
    table2.inert = waiting;
    dice.forEach(({ holder, cube }, position) => {
      const pips = waiting ? position + 1 : frame.dice[position];
      holder.hidden = !pips;
      holder.ariaLabel = `Die ${position + 1}: ${pips}`;
      holder.ariaPressed = String(has(selected, position));
      setEnabled(holder, live);
      cube.dataset.face = String(pips);
      if (isNew && shown && pips && (frame.kind === "throw" || frame.kind === "farkle")) tumble(cube, position);
    });
    shown = frame;
  }
  return { table: table2, tray, draw, shake: (position) => dice[position] && shake(dice[position].cube) };
}

// src/words.ts
var grouped = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
var points = (value) => grouped.format(value);
var percent = (chance) => `${(100 * chance).toFixed(1)}%`;
var capital = (word) => word.charAt(0).toUpperCase() + word.slice(1);
var diceCount = (count) => count === 1 ? "1 die" : `${count} dice`;

// src/result.ts
var DAY_MS = 864e5;
var statistic = (label, value) => h("div", "fk-statistic", h("b", {}, value), " ", h("small", {}, label));
function untilMidnight() {
  const minutes = Math.ceil((DAY_MS - Date.now() % DAY_MS) / 6e4);
  return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}
function throwConfetti(over) {
  const sky = h("div", { class: "fk-confetti", "aria-hidden": "true" });
  over.append(sky);
  for (let count = 0; count < 36; count++) {
    const scrap = sky.appendChild(h("i", { style: `left:${Math.random() * 100}%;--hue:${count * 47}` }));
    const fall = [{ opacity: 1 }, { opacity: 0, translate: "0 340px", rotate: `${Math.random() * 900}deg` }];
    animate(scrap, fall, { duration: 1400 + Math.random() * 1200, delay: Math.random() * 500, easing: "ease-in" });
  }
}
function createResult(signal, onAgain, onReview) {
  const element = h("div", { class: "fk-result", role: "group", "aria-label": "Result", hidden: "" });
  const [countdown, statistics] = [h("span"), h("div", "fk-statistics")];
  let shown = "";
  let timer = 0;
  signal.addEventListener("abort", () => clearInterval(timer));
  function sharing(daily) {
    const box = h("textarea", { readonly: "", rows: 3, "aria-label": "Summary to copy", hidden: "" }, daily.summary);
    const label = h("span", { "aria-live": "polite" }, "Copy summary");
    const copy = button("fk-action", () => void copyFrom(box).then(afterCopying), label);
    const turns = daily.turns.map((banked) => banked ? points(banked) : "Farkle").join(", ");
    const marks = h(
      "div",
      { class: "fk-marks", role: "img", "aria-label": `Turns: ${turns}`, title: turns },
      daily.marks
    );
    function afterCopying(copied) {
      setText(label, copied ? "Copied" : "Press Ctrl+C or ⌘C");
      marks.hidden = !(box.hidden = copied);
      if (copied) copy.focus();
    }
    return { marks, key: h("small", { "aria-hidden": "true" }, daily.key), box, copy };
  }
  function build({ title, detail, daily, celebrate }) {
    const share = daily && sharing(daily);
    const buttons = [button("fk-action fk-roll", onAgain, "Play again"), button("fk-action", onReview, "Review")];
    const parts = [
      h("b", "fk-headline", title),
      h("p", {}, detail),
      share?.marks,
      share?.key,
      share?.box,
      daily && statistics
    ];
    element.replaceChildren(...present(parts), h("div", "fk-result-buttons", ...buttons, share?.copy));
    if (celebrate) throwConfetti(element);
    if (daily?.dated) timer = setInterval(() => setText(countdown, untilMidnight()), 1e4);
  }
  function drawStatistics({ bestPlay, dated }, records) {
    setText(countdown, untilMidnight());
    const figures = [
      bestPlay !== null && statistic("Best play, same dice", points(bestPlay)),
      records.bestOnSeed !== null && statistic(dated ? "Your best today" : "Your best here", points(records.bestOnSeed)),
      dated && statistic("Your best ever", points(records.bestDaily)),
      dated && statistic("Next Daily in", countdown)
    ];
    statistics.replaceChildren(...present(figures));
  }
  function draw(result, records) {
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

// src/reference.ts
function table(className, header, rows) {
  const line = ([first, ...rest]) => h("tr", {}, h("th", { scope: "row" }, first), ...rest.map((cell) => h("td", {}, cell)));
  const head = h("tr", {}, ...header.map((title) => h("th", { scope: "col" }, title)));
  return h("table", className, h("thead", {}, head), h("tbody", {}, ...rows.map(line)));
}
function rulesPanel(board) {
  const example = (dice) => h("span", { class: "fk-dice-row", role: "img", "aria-label": dice.join(" ") }, ...dice.map(face));
  const scoring = board.scoring.map((row) => [row.name, example(row.dice), row.points]);
  const keys = "Keys: 1 to 6 pick a die, R rolls, B banks, A auto-selects, S skips, and H asks the coach.";
  return h(
    "div",
    "fk-columns fk-report",
    h("div", {}, h("ol", "fk-steps", ...board.howToPlay.map((step) => h("li", {}, step))), h("p", "fk-note", keys)),
    table("fk-scoring", [board.houseRules ? "House scoring" : "Scoring", "Example", "Points"], scoring)
  );
}
function recordsPanel(records) {
  const figure = (value) => value ? points(value) : "–";
  const games = records.games.map(([level, wins, losses]) => [capital(level), points(wins), points(losses)]);
  const where = records.file ? `Saved in ${records.file}.` : "Kept only while this board is open.";
  return h(
    "div",
    "fk-report",
    h(
      "div",
      "fk-statistics",
      statistic("Best turn", figure(records.bestTurn)),
      statistic("Most Farkles in a row", figure(records.longestStreak)),
      statistic("Best Daily", figure(records.bestDaily)),
      statistic("Today's Daily", records.bestToday === null ? "–" : points(records.bestToday))
    ),
    table("", ["Classic and Quick", "Wins", "Losses"], games),
    h("p", "fk-note", "Player: ", h("bdi", {}, records.player), `. ${records.notice || where}`),
    !records.counts && h("p", "fk-note", "This game has its own rules, rivals or dice, so it does not count here.")
  );
}
function logPanel(board, turnsDone) {
  const rows = board.log.slice(0, turnsDone).map((turn) => [String(turn.round), board.seats[turn.seat]?.name ?? "", turn.story, points(turn.points)]);
  const content = rows.length ? table("fk-log", ["Turn", "Player", "Kept", "Points"], rows.reverse()) : h("p", "fk-note", "No turn has ended yet.");
  return h("div", "fk-report", content);
}

// src/playback.ts
var SPEEDS = { slow: 1.6, normal: 1, fast: 0.45, instant: 0 };
var PAUSE_MS = { throw: 850, pick: 750, bank: 950, farkle: 1800, rest: 0, over: 0 };
var BANNER_MS = 700;
var LONGEST_BACKLOG = 150;
var speed = remembered("farkle-speed", "localStorage");
function pauseAfter(frame, byPerson) {
  const pace = SPEEDS[speed.get() ?? "normal"] ?? 1;
  if (frame.kind === "farkle") return PAUSE_MS.farkle * (byPerson ? Math.max(pace, 0.7) : pace);
  const pause = byPerson ? PAUSE_MS[frame.kind] * 0.6 : PAUSE_MS[frame.kind];
  return (pause + (frame.banner ? BANNER_MS : 0)) * pace;
}
function createPlayback(signal, show) {
  let queue = [];
  let timer = 0;
  function advance(skipping = false) {
    clearTimeout(timer);
    const skipped = [];
    for (let next = queue.shift(); next; next = queue.shift()) {
      if (queue.length && (skipping || !next.pause)) {
        skipped.push(next.frame);
        continue;
      }
      if (queue.length) timer = setTimeout(advance, next.pause);
      return show(next.frame, skipped);
    }
  }
  signal.addEventListener("abort", () => clearTimeout(timer));
  return {
    playing: () => queue.length > 0,
    skip: () => advance(true),
    add(board) {
      const idle = !queue.length;
      for (const frame of board.frames) {
        queue.push({ frame, pause: pauseAfter(frame, !board.seats[frame.seat ?? 0]?.level) });
      }
      if (queue.length > LONGEST_BACKLOG) advance(true);
      else if (idle) advance();
    },
    /** A new view, or a new game, starts from how things stand. */
    jumpTo(board) {
      queue = board.frames.slice(-1).map((frame) => ({ frame, pause: 0 }));
      advance();
    }
  };
}

// src/settings.ts
function segments(legend, values, onPick) {
  const name = uniqueId();
  const radios = values.map((value) => {
    const radio = h("input", { type: "radio", name, value });
    radio.addEventListener("change", () => onPick(value));
    return radio;
  });
  const labels = radios.map((radio) => h("label", {}, radio, h("span", {}, capital(radio.value))));
  const element = h("fieldset", "fk-field", h("legend", {}, legend), h("div", "fk-segments", ...labels));
  const show = (current) => radios.forEach((radio) => radio.checked = radio.value === String(current));
  return { element, show };
}
function toggle(description, onChange) {
  const [box, title] = [h("input", { type: "checkbox" }), h("b")];
  box.addEventListener("change", () => onChange(box.checked));
  const element = h("label", "fk-toggle", box, h("span", {}, title, " ", h("small", {}, description)));
  function show(label, on, available) {
    title.textContent = label;
    box.checked = on;
    element.hidden = !available;
  }
  return { element, show };
}
function createSetup(change) {
  const mode = segments("Game", ["classic", "quick", "daily"], (value) => change("mode", value));
  const levels = ["easy", "medium", "hard", "optimal"];
  const difficulty = segments("Difficulty", levels, (value) => change("difficulty", value));
  const opponents = segments("Opponents", [1, 2, 3], (value) => change("opponents", value));
  const about = h("p", "fk-note");
  const seed = h("input", { type: "text", maxlength: 200, autocomplete: "off" });
  let shownSeed = "";
  const commitSeed = () => seed.value !== shownSeed && change("seed", shownSeed = seed.value);
  seed.addEventListener("change", commitSeed);
  const seedField = h("label", "fk-field", h("span", {}, "Seed: the same text gives everyone the same dice"), seed);
  const element = h("div", "fk-form", mode.element, difficulty.element, opponents.element, seedField, about);
  function show(options, board) {
    const daily = options.mode === "daily";
    mode.show(options.mode);
    difficulty.show(options.difficulty);
    opponents.show(board.customOpponents ? 0 : options.opponents);
    difficulty.element.hidden = daily || board.customOpponents;
    opponents.element.hidden = daily || board.customOpponents;
    if (options.seed !== shownSeed) seed.value = shownSeed = options.seed;
    seed.placeholder = daily ? "Today's Daily, or a date such as 2026-12-25" : "Fresh dice";
    const estimated = !daily && options.difficulty === "optimal" && options.opponents > 1;
    const caveat = estimated ? " Against two or more rivals, Optimal plays by an estimate." : "";
    about.textContent = board.howToPlay.at(-1) + caveat;
  }
  return { element, show };
}
function createGear(change) {
  const minimum = toggle("Applies to each player's first bank.", (on) => change("require_minimum", on));
  const coach = toggle("Shows the odds for the dice you pick, and gives hints.", (on) => change("coach", on));
  const pace = segments("Computers' speed", Object.keys(SPEEDS), speed.set);
  function show(options, board) {
    minimum.show(`Minimum ${points(board.minimum)} to bank`, options.require_minimum, board.minimum > 0);
    coach.show("Coach", options.coach, options.hints);
    pace.show(speed.get() ?? "normal");
  }
  return { element: h("div", "fk-form", minimum.element, coach.element, pace.element), show };
}

// src/sheet.ts
function createSheet(covered, home, onChange) {
  const title = h("b");
  const body = h("div", { class: "fk-sheet-body", tabindex: 0, role: "group" });
  const head = h("div", "fk-sheet-head", title, button("fk-quiet", close, "Close"));
  const panel = h("div", { class: "fk-sheet", role: "dialog", hidden: "" }, head, body);
  const question = h("div", { class: "fk-question", hidden: "" });
  let name = null;
  let cancel = null;
  function open(wanted, content) {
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
  function confirm(text, yes, onYes, onNo) {
    cancel?.();
    const asker = focused(panel);
    function answer(then) {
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
    const stay = button("fk-quiet", cancel, "Keep playing");
    const buttons = h(
      "div",
      {},
      stay,
      button("fk-quiet fk-primary", () => answer(onYes), yes)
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
    replace: (content) => body.firstChild !== content && body.replaceChildren(content)
  };
}

// src/menu.ts
var ICONS = {
  "Turn log": "M9 6h11M9 12h11M9 18h11M4 6h1M4 12h1M4 18h1",
  Records: "M7 4h10v6a5 5 0 0 1-10 0zM7 6H4v2a3 3 0 0 0 3 3M17 6h3v2a3 3 0 0 1-3 3M12 15v5M8 20h8",
  Rules: "M12 3a9 9 0 1 0 0 18a9 9 0 0 0 0-18M9.5 9.5a2.5 2.5 0 1 1 3.7 2.2c-.8.5-1.2 1-1.2 1.8M12 17v.1",
  Settings: "M10.3 3h3.4l.5 2.7 2.1 1.2 2.6-.9 1.7 3-2.1 1.8v2.4l2.1 1.8-1.7 3-2.6-.9-2.1 1.2-.5 2.7h-3.4l-.5-2.7-2.1-1.2-2.6.9-1.7-3 2.1-1.8v-2.4L3.4 9l1.7-3 2.6.9 2.1-1.2zM12 9.5a2.5 2.5 0 1 0 0 5a2.5 2.5 0 0 0 0-5",
  "New game": "M19.5 13a7.6 7.6 0 1 1-2.2-6.4L20 9M20 4v5h-5"
};
function iconButton(name, onPress) {
  const element = button("fk-icon", onPress);
  element.innerHTML = `<svg viewBox="0 0 24 24" aria-hidden="true"><path d="${ICONS[name]}"/></svg>`;
  element.append(h("small", {}, name));
  return element;
}
function summary({ options, board }) {
  const goal = board.target ? `${capital(options.mode)} to ${points(board.target)}` : "Daily";
  const name = options.seed && !board.target ? "Ten turns" : goal;
  return [name, options.seed && `seed ${options.seed}`, board.houseRules && "house rules"].filter(Boolean).join(" · ");
}
function createMenu(kernel, covered, home, state) {
  const sheet = createSheet(covered, home, draw);
  const set = (name, value) => kernel.ask("set", { name, value });
  const setup = createSetup((name, value) => afterAsking("Change and restart", () => set(name, value)));
  const gear = createGear(set);
  const panels = {
    "Set-up": () => setup.element,
    "Turn log": ({ board, turnsDone }) => logPanel(board, turnsDone),
    Records: ({ records }) => recordsPanel(records),
    Rules: ({ board }) => rulesPanel(board),
    Settings: () => gear.element
  };
  function afterAsking(yes, restart) {
    if (state().inMidGame) sheet.confirm("Give up the game in progress?", yes, restart, draw);
    else restart();
  }
  function newGame() {
    afterAsking("Start a new game", () => {
      kernel.ask("new", { revision: state().board.revision });
      sheet.close();
      home();
    });
  }
  const label = h("span");
  const openers = Object.entries(panels).map(([name, content]) => {
    function toggle2() {
      if (sheet.current() === name) return [sheet.close(), home()];
      sheet.open(name, content(state()));
      if (name === "Records") kernel.ask("records");
    }
    const element2 = name in ICONS ? iconButton(name, toggle2) : button("fk-chip", toggle2, h("small", {}, name), " ", label);
    return { name, element: element2 };
  });
  const logo = h("span", "fk-logo", "Farkle");
  const element = h("div", "fk-bar", logo, ...openers.map((opener) => opener.element), iconButton("New game", newGame));
  function draw() {
    const now = state();
    setText(label, summary(now));
    for (const { name, element: element2 } of openers) element2.ariaExpanded = String(name === sheet.current());
    const content = panels[sheet.current() ?? ""];
    if (!content) return;
    sheet.replace(content(now));
    if (sheet.asking() || kernel.awaits("set")) return;
    setup.show(now.options, now.board);
    gear.show(now.options, now.board);
  }
  return { element, sheet, draw, newGame };
}

// src/cards.ts
function createCard() {
  const parts = {
    name: h("bdi", "fk-name"),
    level: h("span", "fk-level"),
    total: h("b", "fk-total"),
    remark: h("span", "fk-remark"),
    fill: h("span")
  };
  const element = h(
    "li",
    "fk-card",
    h("div", "fk-card-line", parts.name, parts.level),
    h("div", "fk-card-line", parts.total, parts.remark),
    h("div", "fk-progress", parts.fill)
  );
  return { element, ...parts };
}
function remark(board, frame, seat) {
  if (!frame.scores[seat] && frame.needs && frame.kind !== "over") return `needs ${points(frame.needs)} to open`;
  const last = board.log.slice(0, frame.turnsDone).findLast((turn) => turn.seat === seat);
  if (!last) return "";
  return last.points ? `+${points(last.points)}` : "Farkle";
}
function createCards() {
  const element = h("ul", { class: "fk-cards", "aria-label": "Scores" });
  let cards = [];
  function draw(board, frame) {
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
      setText(card.level, board.turns ? `Turn ${Math.min(frame.round, board.turns)} of ${board.turns}` : level ?? "");
      setText(card.total, points(score));
      setText(card.remark, remark(board, frame, seat));
      card.fill.style.width = `${100 * Math.min(1, progress)}%`;
      card.element.ariaCurrent = String(seat === frame.seat);
    });
  }
  return { element, draw };
}

// src/table.ts
function actionButton(label, key, onPress) {
  const [title, detail] = [h("b", {}, label), h("small")];
  const letter = h("kbd", { "aria-hidden": "true" }, key);
  const element = button(`fk-action fk-${label.toLowerCase()}`, onPress, title, " ", detail, letter);
  element.ariaKeyShortcuts = key;
  return { element, title, detail, letter };
}
function gauge() {
  const [label, value] = [h("small"), h("b")];
  const draw = (name, text) => [setText(label, name), setText(value, text)];
  return { element: h("div", "fk-gauge", label, " ", value), draw };
}
function caption({ frame, choice, goal, phase }) {
  if (phase === "playback") return frame.reading;
  if (choice) return choice.diceLeft === 6 ? `${choice.reading} · hot dice!` : choice.reading;
  if (!frame.dice.length) return frame.kind === "over" ? "" : "Roll to start the turn";
  return goal ? `Keep picking for ${goal.reading}` : "Pick the dice to keep";
}
function createTable(moves) {
  const cards = createCards();
  const dice = createDice(moves.tap, () => moves.say("Dice that are set aside stay there for this turn."));
  const [total, reading] = [h("b", "fk-turn-points"), h("span", "fk-reading")];
  const toBeat = h("small");
  const flag = h("span", "fk-flag", "Last round ", toBeat);
  const banner = h("div", { class: "fk-banner-slot", "aria-hidden": "true" });
  const turn = h("div", "fk-turn", h("div", {}, total, h("small", {}, " this turn")), reading, flag, banner);
  const message = h("p", "fk-message");
  const back = button("fk-quiet", moves.leaveRetry, "Back to the review");
  let scene;
  const helper = actionButton(
    "Auto-select",
    "A",
    () => scene?.phase === "playback" ? moves.skip() : moves.autoSelect()
  );
  const roll = actionButton("Roll", "R", () => moves.act("roll"));
  const bank = actionButton("Bank", "B", () => moves.act("bank"));
  const hint = actionButton("Hint", "H", moves.hint);
  const [risk, ifRoll, ifBank] = [gauge(), gauge(), gauge()];
  const coach = h(
    "div",
    { class: "fk-coach", role: "group", "aria-label": "Coach" },
    ...[risk, ifRoll, ifBank, hint].map((part) => part.element)
  );
  const play = h(
    "div",
    "fk-play",
    turn,
    dice.table,
    h("div", "fk-tray-line", dice.tray, coach),
    h("div", "fk-actions", helper.element, roll.element, bank.element),
    h("div", "fk-foot", message, back)
  );
  function drawButtons({ frame, choice, phase, advised }) {
    const live = phase === "move" || phase === "retry";
    const atStake = frame.turnPoints + (choice?.points ?? 0);
    setText(helper.title, phase === "playback" ? "Skip" : "Auto-select");
    setText(helper.letter, helper.element.ariaKeyShortcuts = phase === "playback" ? "S" : "A");
    setEnabled(helper.element, phase === "playback" || live && frame.dice.length > 0);
    setEnabled(roll.element, live && (Boolean(choice) || !frame.dice.length));
    setEnabled(bank.element, Boolean(choice?.canBank));
    const opening = live && !frame.dice.length ? diceCount(6) : "";
    setText(roll.detail, choice ? `keep ${points(choice.points)} · ${diceCount(choice.diceLeft)}` : opening);
    const whole = frame.turnPoints ? ` · ${points(atStake)} in all` : "";
    const remark2 = choice?.canBank ? whole : ` · needs ${points(frame.needs)}`;
    setText(bank.detail, choice ? `+${points(choice.points)}${remark2}` : "");
    roll.element.classList.toggle("fk-advised", advised === "roll");
    bank.element.classList.toggle("fk-advised", advised === "bank");
  }
  function drawCoach({ board, frame, choice, phase, hints }) {
    const odds = choice?.odds;
    const measure = board.turns ? "expected points" : board.seats.length > 2 ? "estimated win" : "chance to win";
    const worth = (value) => value == null ? "–" : board.turns ? points(value) : percent(value);
    risk.draw(odds ? `Farkle risk: ${odds.fraction}` : "Farkle risk", odds ? percent(odds.risk) : "–");
    ifRoll.draw(`Roll: ${measure}`, worth(odds?.roll));
    ifBank.draw(`Bank: ${measure}`, worth(odds?.bank));
    hint.element.hidden = !hints;
    setEnabled(hint.element, phase === "move" && frame.dice.length > 0);
  }
  function drawBanner({ banner: words }) {
    banner.replaceChildren();
    if (words)
      banner.append(h("div", `fk-banner fk-${words.tone}`, h("b", {}, words.title), h("span", {}, words.detail)));
  }
  function draw(next) {
    const { frame, choice, phase } = next;
    if (frame !== scene?.frame) drawBanner(frame);
    scene = next;
    dice.draw(frame, next.selected, phase === "move" || phase === "retry");
    cards.draw(next.board, frame);
    setText(total, points(frame.turnPoints + (choice?.points ?? 0)));
    setText(reading, caption(next));
    setText(message, next.message);
    play.dataset.kind = frame.kind;
    setText(toBeat, `beat ${points(Math.max(...frame.scores))}`);
    flag.hidden = !frame.lastRound;
    back.hidden = phase !== "retry";
    coach.hidden = !next.coach;
    coach.style.visibility = phase === "retry" ? "hidden" : "";
    play.inert = phase === "over";
    drawButtons(next);
    drawCoach(next);
  }
  return { cards: cards.element, play, draw, shake: dice.shake, rollButton: roll.element };
}

// src/game.ts
var OPTIONS = ["mode", "difficulty", "opponents", "seed", "require_minimum", "coach", "hints"];
var MOVES_THE_GAME = ["roll", "bank", "new", "set"];
function mount(model, el, signal) {
  const readBoard = () => ({ ...model.get("_setup"), ...model.get("_board"), log: model.get("_log") });
  let board = readBoard();
  let records = model.get("_records");
  let frame = board.frames[0];
  let selected = 0;
  let message = "";
  let advised = null;
  let retry = null;
  let review = null;
  let retryButton = null;
  let toldNotice = "";
  const root = themedRoot("fk-game", "Farkle", signal);
  const kernel = connect(model, signal, [...OPTIONS, "_board", "_records", "selection"], sync);
  const playback = createPlayback(signal, onFrame);
  const table2 = createTable({ tap, act, autoSelect, hint, say, leaveRetry, skip: playback.skip });
  const result = createResult(signal, () => menu.newGame(), openReview);
  const felt = h("div", "fk-felt", table2.cards, h("div", "fk-stage", table2.play, result.element));
  const voice = h("div", { class: "fk-voice", role: "log", "aria-live": "polite", "aria-label": "Commentary" });
  const menu = createMenu(kernel, felt, goHome, () => ({
    options: Object.fromEntries(OPTIONS.map((name) => [name, model.get(name)])),
    board,
    records,
    turnsDone: frame.turnsDone,
    inMidGame: board.started && frame.kind !== "over"
  }));
  function phase() {
    if (retry) return "retry";
    if (playback.playing()) return "playback";
    return board.prompt ? "move" : "over";
  }
  function prompt() {
    if (retry) return retry.prompt;
    return phase() === "move" && !kernel.awaits(...MOVES_THE_GAME) ? board.prompt : null;
  }
  function draw() {
    const hadFocus = root.contains(focused(root));
    const now = phase();
    if (now !== "playback") records = model.get("_records");
    const offered = now === "playback" ? null : (retry ?? board).prompt;
    table2.draw({
      board,
      frame: retry?.frame ?? frame,
      selected: now === "playback" ? toMask(frame.picked) : selected,
      choice: offered?.choices[selected],
      goal: selected && offered ? completion(offered, selected) : void 0,
      phase: now,
      coach: model.get("coach"),
      hints: model.get("hints"),
      advised,
      message
    });
    result.draw(now === "over" ? board.result : null, records);
    menu.draw();
    root.dataset.phase = kernel.awaits(...MOVES_THE_GAME) ? "waiting" : now;
    if (records.notice !== toldNotice) kernel.report(toldNotice = records.notice);
    const holder = focused(root);
    if (hadFocus && (!holder || !root.contains(holder) || holder.closest("[hidden], [inert]"))) goHome();
  }
  function goHome() {
    const mainButton = phase() === "over" ? result.element.querySelector("button") : table2.rollButton;
    const place = menu.sheet.current() || !mainButton ? root : mainButton;
    place.focus({ preventScroll: true });
  }
  function announce(text) {
    if (!text) return;
    voice.append(h("p", {}, text));
    if (voice.childElementCount > 8) voice.firstChild?.remove();
  }
  function say(text) {
    announce(message = text);
    draw();
  }
  function onFrame(next, skipped) {
    const endings = skipped.filter(({ kind }) => kind === "bank" || kind === "farkle");
    announce([...endings, next].map(({ spoken }) => spoken).join(" "));
    [frame, message, advised] = [next, next.text, null];
    draw();
  }
  function sync() {
    const [previous, latest] = [board, readBoard()];
    const moved = latest.revision !== previous.revision;
    if (moved) [board, retry] = [latest, null];
    if (!retry && (moved || !kernel.awaits("select", "roll", "bank"))) selected = toMask(model.get("selection"));
    if (latest.game !== previous.game) {
      if (menu.sheet.current() === "Review") menu.sheet.close();
      playback.jumpTo(board);
    } else if (moved) playback.add(board);
    draw();
  }
  function select(mask) {
    const choice = prompt()?.choices[mask];
    [selected, advised, message] = [mask, null, retry?.frame.text ?? ""];
    if (!retry) kernel.ask("select", { revision: board.revision, selection: toPositions(mask) });
    if (choice) announce(`${choice.reading}: ${points(choice.points)}.`);
    if (choice?.odds) announce(`Farkle risk ${percent(choice.odds.risk)}.`);
    draw();
  }
  function tap(position) {
    const [open, face2] = [prompt(), (retry?.frame ?? frame).dice[position]];
    if (!open || !face2) return;
    const reason = has(selected, position) ? null : refusal(open, selected, position, face2);
    if (!reason) return select(selected ^ 1 << position);
    table2.shake(position);
    say(reason);
  }
  function autoSelect() {
    const best = prompt()?.auto;
    if (best) select(best);
  }
  function act(action) {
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
    kernel.ask("hint", { revision: board.revision }, ({ text, action }) => {
      if (kernel.awaits("select")) return;
      advised = action;
      say(text);
    });
  }
  function openReview() {
    kernel.ask("review", {}, ({ html, retries }) => {
      review = fromKernel(html);
      review.querySelectorAll("[data-retry]").forEach((again, index) => {
        again.classList.add("fk-quiet");
        again.addEventListener("click", () => {
          retryButton = again;
          startRetry(retries[index] ?? null);
        });
      });
      menu.sheet.open("Review", review);
    });
  }
  function startRetry(position) {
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
  function onKey(key) {
    const covered = Boolean(menu.sheet.current()) || menu.sheet.asking();
    const shortcuts = covered ? { escape: menu.sheet.close } : {
      r: () => act("roll"),
      b: () => act("bank"),
      a: autoSelect,
      h: hint,
      s: playback.skip,
      escape: retry ? leaveRetry : playback.skip,
      ...Object.fromEntries([1, 2, 3, 4, 5, 6].map((digit) => [digit, () => tap(digit - 1)]))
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
var game_default = {
  render({ model, el }) {
    const view = new AbortController();
    mount(model, el, view.signal);
    return () => view.abort();
  }
};
export {
  game_default as default
};
