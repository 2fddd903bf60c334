"""Events as pictures for the browser to play back, and as lines for the log."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from ..coach.hints import dice_in_words
from ..engine.events import Event
from ..engine.scoring import Dice, options, reading
from ..engine.state import State
from ..play.game import Game
from .base import Json


def does(name: str, verb: str) -> str:
    return f"You {verb}" if name == "You" else f"{name} {verb}s"


def positions(dice: Dice, faces: Dice) -> list[int]:
    """Where these faces lie on the table; of equal dice, the leftmost."""
    return [index for index, face in enumerate(dice) if dice[:index].count(face) < faces.count(face)]


def picture(kind: str, state: State, text: str, **changes: object) -> Json:
    return {
        "kind": kind,
        "seat": state.seat,
        "round": state.round,
        "turnsDone": state.turn,
        "scores": state.scores,
        "needs": state.rules.opening_minimum,
        "lastRound": state.last_round,
        "turnPoints": state.turn_points,
        "tray": state.tray,
        "dice": state.dice,
        "picked": [],
        "reading": "",
        "banner": None,
        "text": text,  # shown under the table
        "spoken": text,
    } | changes


def banner(tone: str, title: str, detail: str) -> Json:
    return {"tone": tone, "title": title, "detail": detail}


def throw_frame(event: Event, name: str) -> Json:
    state, faces = event.before, f"{does(name, 'throw')} {', '.join(map(str, event.dice))}."
    if event.kind == "farkle":
        lost = f"{does(name, 'lose')} {state.turn_points:,}" if state.turn_points else "Nothing scores"
        shown = banner("farkle", "FARKLE!", lost)
        return picture(
            "farkle", state, f"Farkle! {lost}.", dice=event.dice, banner=shown, spoken=f"{faces} Farkle! {lost}."
        )
    text = f"{does(name, 'throw')} {dice_in_words(len(event.dice))}."
    if state.turn_points and not state.tray:
        shown = banner("hot", "Hot dice!", "All six again")
        return picture("throw", event.after, text, banner=shown, spoken=f"Hot dice! {faces}")
    return picture("throw", event.after, text, spoken=faces)


def move_frames(event: Event, name: str, by_computer: bool) -> Iterator[Json]:
    state, after = event.before, event.after
    points = state.turn_points + options(state.dice, state.rules).keeps[event.dice].points
    words = str(reading(event.dice, state.rules))
    kept: Json = {"picked": positions(state.dice, event.dice), "turnPoints": points, "reading": words}
    if by_computer:
        yield picture("pick", state, f"{does(name, 'keep')} {words}.", **kept)
    if event.kind == "bank":
        text, shown = f"{does(name, 'bank')} {points:,}, making {after.scores[event.seat]:,}.", None
        if after.last_round and not state.last_round and not after.finished:
            shown = banner("last", "Last round!", f"One turn to beat {after.scores[event.seat]:,}")
            text += " Last round!"
        yield picture(
            "bank",
            state,
            text,
            **kept,
            banner=shown,
            scores=after.scores,
            turnsDone=after.turn,
            lastRound=after.last_round and not after.finished,
        )


def headline(game: Game) -> str:
    if game.state.solo:
        return f"{game.state.scores[0]:,} points"
    return "It's a draw" if game.winner is None else f"{does(game.winner, 'win')}!"


def resting_frame(game: Game) -> Json:
    state, name = game.state, game.seats[game.state.seat].name
    if game.finished:
        totals = ", ".join(f"{player} {score:,}" for player, score in game.scores.items())
        return picture("over", state, "", seat=None, lastRound=False, spoken=f"{headline(game)} {totals}.")
    whose = "Your turn" if name == "You" else f"{name}'s turn"
    return picture("rest", state, f"{whose}." if not state.dice else "", spoken=f"{whose}." * (not state.dice))


def frames(game: Game, events: Sequence[Event]) -> list[Json]:
    """The last one always shows the game as it stands."""
    made: list[Json] = []
    for event in events:
        name, bot = game.seats[event.seat]
        made += [throw_frame(event, name)] if event.is_throw else move_frames(event, name, by_computer=bot is not None)
    return made if events and game.state.dice else [*made, resting_frame(game)]


def log(game: Game) -> list[Json]:
    """A line for each finished turn."""
    lines = []
    for _, group in groupby(game.events, key=lambda event: event.before.turn):
        events = list(group)
        last = events[-1]
        if last.ends_turn:
            kept = [str(reading(event.dice, event.before.rules)) for event in events if not event.is_throw]
            ending = ["Farkle"] if last.kind == "farkle" else []
            lines.append(
                {
                    "seat": last.seat,
                    "round": last.before.round,
                    "story": " → ".join(kept + ending),
                    "points": last.banked,
                }
            )
    return lines
