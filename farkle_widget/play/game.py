"""One game, playable from plain Python: it throws the dice, plays the computers' turns and keeps the history."""

import random
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import date
from functools import partial
from typing import Literal

from ..coach.review import Review
from ..engine import dice as sources
from ..engine.events import Event, move_event, throw_event
from ..engine.rules import QUICK, STANDARD, Rules, read_rules
from ..engine.scoring import Dice, read_dice
from ..engine.state import IllegalMove, Move, State, start
from ..inputs import one_of, player_name, yes_or_no
from .bots import Bot, BotError, BotFunction
from .computers import computer, read_bot, read_difficulty
from .seats import Opponents, Seat, read_opponents, take_seats
from .turn import Turn
from .watchdog import guarded

Mode = Literal["classic", "quick", "daily"]
MODES: tuple[Mode, ...] = ("classic", "quick", "daily")


def read_mode(mode: object) -> Mode:
    return one_of("mode", mode, MODES)


def rules_for(mode: Mode, rules: Rules) -> Rules:
    """Quick shortens the race, unless the house has set a target of its own."""
    return replace(rules, target=QUICK.target) if mode == "quick" and rules.target == STANDARD.target else rules


class Game:
    """Farkle without a screen. The options are FarkleWidget's; moves name the faces to keep."""

    def __init__(
        self,
        mode: str = "classic",
        difficulty: str = "medium",
        opponents: Opponents = 1,
        seed: sources.Seed | None = None,
        rolls: Iterable[Iterable[int]] | None = None,
        require_minimum: bool = True,
        rules: Rules | None = None,
        player: str = "You",
    ) -> None:
        self.mode, self.difficulty = read_mode(mode), read_difficulty(difficulty)
        self.opponents, self.rolls = read_opponents(opponents), sources.read_rolls(rolls)
        self.rules = rules_for(self.mode, read_rules(rules))
        self._given_seed = sources.read_seed(seed)
        self._choose_dice()
        seats = take_seats(player_name(player), self.opponents, self.difficulty)
        self.seats = seats[:1] if self.mode == "daily" else seats
        self._whims = random.Random(None if self.seed is None else sources.seed_key(self.seed))
        self.events: list[Event] = []
        self.state = start(self.rules, len(self.seats))
        self.switch_minimum(yes_or_no("require_minimum", require_minimum))

    @property
    def has_house_rules(self) -> bool:
        return self.rules != rules_for(self.mode, STANDARD)

    @property
    def scores(self) -> dict[str, int]:
        return {seat.name: score for seat, score in zip(self.seats, self.state.scores, strict=True)}

    @property
    def finished(self) -> bool:
        return self.state.finished

    @property
    def winner(self) -> str | None:
        seat = self.state.winner
        return None if seat is None else self.seats[seat].name

    def roll(self, keep: Iterable[int] = ()) -> None:
        """Starts a turn, or sets the faces in `keep` aside and throws the rest."""
        faces = read_keep(keep)
        with self._all_or_nothing():
            if self.state.dice or faces or self.finished:
                self._record(move_event(self.state, Move(faces, "roll")))
            self._throw()

    def bank(self, keep: Iterable[int] = ()) -> None:
        """Adds the faces in `keep` to the turn and banks it."""
        faces = read_keep(keep)
        with self._all_or_nothing():
            self._record(move_event(self.state, Move(faces, "bank")))

    def review(self) -> Review:
        """Luck, mistakes and grades for the game so far."""
        people = [seat.name for seat in self.seats if seat.bot is None]
        return Review(list(self.scores), people, self.events, self.state)

    def switch_minimum(self, required: bool) -> None:
        """`rules` stays as the house set it; `state.rules` is what is in force."""
        self.state = self.state._replace(rules=self.rules if required else replace(self.rules, opening_minimum=0))

    def _choose_dice(self) -> None:
        self.day = sources.today()
        self.seed = self.day if self.mode == "daily" and self._given_seed is None else self._given_seed
        source: sources.DiceSource = sources.fresh_dice
        if self.mode == "daily" and isinstance(self.seed, date):
            source = sources.daily_dice(self.seed)
        elif self.seed is not None:
            source = sources.class_dice(self.seed)
        self._source = source if self.rolls is None else sources.prepared_dice(self.rolls, source)

    def _record(self, event: Event) -> None:
        self.events.append(event)
        self.state = event.after

    def _throw(self) -> None:
        if not self.events:
            self._choose_dice()  # A game begins with its first throw: the board may have stood open overnight.
        self._record(throw_event(self.state, self._source(throw_due(self.state, self.events))))

    @contextmanager
    def _all_or_nothing(self) -> Iterator[None]:
        """A person's move and the computers' replies happen together, or, after an error or interrupt, not at all."""
        state, length = self.state, len(self.events)
        try:
            yield
            mistakes = self.play_computers()
        except BaseException:
            self.state = state
            del self.events[length:]
            raise
        if mistakes:
            raise BotError(f"{mistakes[0]}\nMedium played the rest of its turn.") from mistakes[0].__cause__

    def play_computers(self) -> list[BotError]:
        mistakes: list[BotError] = []
        while not self.finished and (bot := self.seats[self.state.seat].bot):
            try:
                self._finish_turn(bot)
            except BotError as mistake:
                mistakes.append(mistake)
                self._finish_turn(computer("medium"))
        return mistakes

    def _finish_turn(self, bot: Bot) -> None:
        turn, style = self.state.turn, bot.style(self._whims)
        while self.state.turn == turn:
            if self.state.dice:
                keep, action = guarded(partial(bot.decide, style, Turn(self.state)), [bot])
                self._record(move_event(self.state, Move(keep.faces, action)))
            else:
                self._throw()


def read_keep(keep: object) -> Dice:
    try:
        return read_dice(keep, "keep")
    except ValueError as error:
        raise IllegalMove(str(error)) from None


def throw_due(state: State, events: list[Event]) -> sources.Due:
    turns_of_throws = [event.before.turn for event in events if event.is_throw]
    return sources.Due(
        size=state.dice_to_throw,
        in_game=len(turns_of_throws) + 1,
        seat=state.seat + 1,
        turn=state.round,
        in_turn=turns_of_throws.count(state.turn) + 1,
    )


def solo_score(bot: BotFunction | str, seed: sources.Seed, rules: Rules = STANDARD) -> int:
    """What a bot scores in ten turns on a seed's dice. It does not know them in advance, so Optimal can be beaten."""
    game = Game("daily", seed=seed, rules=rules)
    game.seats = [Seat("Bot", read_bot(bot))]
    game.play_computers()
    return game.state.scores[0]
