/** What a board gains when its table is shared: the host's Invite panel, and a call when it is your turn. */

import { toggle } from "./controls";
import { animate, button, fromKernel, h, setAttribute, whenChanged } from "./dom";
import type { Kernel } from "./kernel";
import type { Party, Place } from "./messages";
import type { Phase } from "./state";

const HOLDERS = { host: "at this screen", guest: "on their own device", computer: "played by the computer" };
const UNSHARED =
  "Friends can play from their own phones, on the same Wi-Fi. For that, stop Farkle with Ctrl+C, and start it again " +
  "with this command. Your game is saved.";

export const isGuest = (kernel: Kernel) => kernel.trait("_party")?.isHost === false;

export function isWatching({ trait }: Kernel) {
  const party = trait("_party");
  return Boolean(party?.seats.length && (!party.mine.includes(trait("_play").seat) || party.waiting));
}

export function createInvite(kernel: Kernel, close: () => void) {
  const element = h("div", "fk-invite");
  const coach = toggle("Everyone sees the odds, and may ask for hints.", (value) =>
    kernel.ask("SetOption", { name: "coach", value }),
  );

  function row({ seat, name, holder }: Place) {
    const act = (label: string, type: "FreeSeat" | "HandToComputer") => {
      const control = button("fk-quiet", () => kernel.ask(type, { seat }), label);
      setAttribute(control, "aria-label", `${label}: ${name}`);
      return control;
    };
    return h(
      "li",
      {},
      h("span", {}, h("b", {}, h("bdi", {}, name)), " ", h("small", {}, HOLDERS[holder])),
      holder !== "host" && act("Free seat", "FreeSeat"),
      holder !== "computer" && seat > 0 && act("Hand to a computer", "HandToComputer"),
    );
  }

  const build = whenChanged(({ invitation, seats, canDraw }: Party) => {
    if (!invitation)
      return element.replaceChildren(h("div", {}, h("p", {}, UNSHARED), h("code", {}, "farkle play --share")));
    const others = seats.length < 2 && h("p", "fk-note", "To seat friends, add them in Set-up, under More players.");
    const draw = canDraw && button("fk-quiet", () => [kernel.ask("Draw", {}), close()], "Draw for who starts");
    element.replaceChildren(
      fromKernel(invitation),
      h("div", {}, h("ul", {}, ...seats.map(row)), others, coach.element, draw),
    );
  });

  function show() {
    const party = kernel.trait("_party");
    if (party) build(party);
    coach.show("Allow the coach", kernel.trait("coach"), !kernel.trait("_table").locked.includes("coach"));
  }

  return { element, show };
}

/** `draw` says whether the turn has just come to this page from another. */
export function createTurnCall(kernel: Kernel, felt: HTMLElement, signal: AbortSignal) {
  const [call, title] = [
    h("b", { class: "fk-turn-call", "aria-hidden": "true", hidden: "" }, "Your turn"),
    document.title,
  ];
  let [wasAway, timer] = [false, 0];
  felt.append(call);
  const setTitle = (mine: boolean) =>
    kernel.host === "server" && (document.title = mine ? `Your turn · ${title}` : title);
  signal.addEventListener("abort", () => [clearTimeout(timer), isGuest(kernel) && setTitle(false)]);

  function draw(phase: Phase) {
    const party = kernel.trait("_party");
    const elsewhere =
      phase === "watch" || (phase === "playback" && Boolean(party?.seats.some(({ holder }) => holder === "guest")));
    const arrived = wasAway && phase === "move" && !kernel.trait("_play").frames.slice(-1)[0]?.turnPoints;
    if (elsewhere || phase === "move") wasAway = elsewhere;
    if (isGuest(kernel)) setTitle(phase === "move" || phase === "entry");
    if (phase !== "move") call.hidden = true;
    if (!arrived) return false;
    clearTimeout(timer);
    call.hidden = false;
    timer = setTimeout(() => (call.hidden = true), 1800);
    animate(call, [{ scale: 0.6, opacity: 0 }, {}], { duration: 220, easing: "ease-out" });
    navigator.vibrate?.(200);
    return true;
  }

  return { draw };
}
