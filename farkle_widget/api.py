"""The public names that join a calculation to the report that shows it."""

import warnings
from collections.abc import Iterable

from .arena.contest import standings
from .arena.measures import tally, turn_chances
from .engine.dice import Seed, read_seed, today
from .engine.position import MOST_TURN_POINTS
from .engine.rules import STEP, GivenRules, read_rules
from .engine.scoring import ALL_DICE, read_dice
from .inputs import player_name, whole_number
from .play import game
from .play.bots import GivenBot
from .play.computers import read_bot
from .play.entries import Bots
from .records.hand_in import NO_CODES, find_codes, read_text
from .records.leaderboard import leaderboard
from .records.location import DEFAULT_FILE, FileName, locate
from .records.store import Store
from .records.summary import warn_of_games_left_out
from .reports.advice import RankedMoves
from .reports.bots import Distribution, Simulation, Tournament, one_function
from .reports.classroom import ClassResults
from .reports.history import History
from .reports.review import Review
from .solver.advice import Advice, practice_turn, ranked_moves
from .solver.long_run import playable


class Game(game.Game):
    """Farkle with no screen and no files. The options are FarkleWidget's."""

    def review(self) -> Review:
        """Luck, mistakes and grades for the game so far."""
        return Review(self)


def advise(
    roll: Iterable[int], turn_points: int = 0, scores: Iterable[int] | None = None, rules: GivenRules = None
) -> list[Advice]:
    """Every legal move for a throw, best first; none for a Farkle. The list draws itself in a notebook.

    With `scores=(mine, theirs)` a value is the chance to win, a draw counting half. With two or three rivals, listed
    in the order of play, it is an estimate. Without scores it is the turn's expected points, once on the board.
    """
    rules, dice = playable(read_rules(rules)), read_dice(roll, "roll")
    if not dice:
        raise ValueError(f"roll must have one to {ALL_DICE} dice.")
    at_stake = whole_number("turn_points", turn_points, 0, MOST_TURN_POINTS, STEP)
    state = practice_turn(rules, scores)._replace(turn_points=at_stake, dice=dice)
    moves = RankedMoves(ranked_moves(state))
    moves.state = state
    return moves


def history(path: FileName = DEFAULT_FILE, player: str = "You") -> History[Game]:
    """A player's finished games, oldest first. `path` is the records file that they are kept beside."""
    games = (store := Store(locate(path))).history(name := player_name(player))
    warn_of_games_left_out(store)
    return History(name, games, Game.from_transcript)


def class_results(
    seed: Seed | None = None, records: FileName = DEFAULT_FILE, *, codes: str | Iterable[str] | None = None
) -> ClassResults:
    """Everyone's first attempt at a class seed, or at a date's Daily (by default today's).

    `codes` is any text with game codes in it. They are added to what the records hold, and nothing is saved.
    """
    given, text = read_seed(seed), "" if codes is None else read_text(codes)
    if not (found := find_codes(text)) and text.strip():
        warnings.warn(f"{NO_CODES} Give the text itself, not a file's name.", stacklevel=2)
    return ClassResults(leaderboard(Store(locate(records)), today() if given is None else given, found))


def turn_distribution(bot: GivenBot = "optimal", rules: GivenRules = None, *, seed: Seed | None = None) -> Distribution:
    """The chance of each result of one turn, once on the board and with nobody to race. "optimal" plays for points."""
    player = read_bot(bot)
    return Distribution(player.name, *turn_chances(player, rules, seed))


def simulate(bots: Bots, games: int = 10_000, seed: Seed | None = None, rules: GivenRules = None) -> Simulation:
    """Plays games between two to four bots, seated as listed. The same seed gives the same result."""
    return Simulation(**vars(tally(bots, games, seed, rules)))


def tournament(
    bots: Bots, rules: GivenRules = None, *, games: int | None = None, seed: Seed | None = None
) -> Tournament:
    """Ranks {name: bot}, or a folder with a .py file or a notebook for each. One that breaks or hangs is reported.

    `games` is per pair and seating, for pairs that must be simulated; by default it shrinks as the field grows.
    """
    result = Tournament(**vars(standings(bots, rules, games, seed)))
    for names in result.same_function:
        advice = 'Each def replaces the last one of its name. Give each a file, and run fk.tournament("entries/").'
        warnings.warn(f"{one_function(names)} {advice}", stacklevel=2)
    return result
