"""Which saved game a board should take up, and how it offers it."""

from collections.abc import Mapping

from ..engine.dice import seed_key
from ..engine.rules import STANDARD, Rules
from ..engine.setup import Rival, Setup, rules_as_json
from ..play.game import Game
from ..play.seats import as_opponents, as_rival
from ..records.saved_games import SavedGame
from ..records.saver import Saver
from .frames import score_line
from .messages import Offer
from .panels import title_of_game


def in_words(option: object) -> str:
    """An option as a saved game remembers it."""
    if isinstance(option, Rules):
        option = rules_as_json(option)
    elif isinstance(option, list | tuple):
        option = [" ".join(seat if isinstance(seat, Rival) else as_rival(seat)) for seat in option]
    return "" if option is None else seed_key(str(option))


def same_table(saved: Setup, here: Setup) -> bool:
    """Whether the two agree in more than Set-up's first questions."""
    listed = not all(isinstance(setup.opponents, int) for setup in (saved, here))
    same_rivals = not listed or "daily" in (saved.mode, here.mode) or saved.opponents == here.opponents
    return same_rivals and (saved.rules, saved.real_dice) == (here.rules, here.real_dice) and same_start(saved, here)


def same_start(saved: Setup, here: Setup) -> bool:
    """Whether the two agree in all that only Python can set."""
    return (saved.rolls, saved.position) == (here.rolls, here.position)


def fits(saved: SavedGame, said: Mapping[str, str]) -> bool:
    setup = saved.setup
    seeds = in_words(setup.seed), in_words(setup.dice_seed)
    return all(word in (seeds if name == "seed" else [in_words(getattr(setup, name))]) for name, word in said.items())


def game_to_offer(saver: Saver, player: str, here: Setup, said: Mapping[str, str], locked: bool) -> SavedGame | None:
    """The latest that this board could have dealt. `said` is what the cell or the link asked for.

    Unless Set-up is `locked`, that includes whatever was set up on a board that opened in the same way.
    """

    def could_deal(game: SavedGame) -> bool:
        as_it_stands = same_table(game.setup, here) and fits(game, {"seed": "", **said})
        return same_start(game.setup, here) and (as_it_stands or (game.opened_with == said and not locked))

    return saver.latest_unfinished(player, could_deal)


def game_to_resume(saver: Saver, player: str, here: Setup, said: Mapping[str, str]) -> SavedGame | None:
    """Asked from Python, a widget that names no rules, throws or rivals takes those of the saved game."""
    plain = here.rules == STANDARD and not here.is_arranged and isinstance(here.opponents, int)
    return saver.latest_unfinished(player, lambda game: (plain or same_table(game.setup, here)) and fits(game, said))


def latest_copy(saver: Saver, wanted: SavedGame) -> SavedGame | None:
    """The game as it is saved now; None if it is over."""
    return saver.latest_unfinished(wanted.owner, lambda game: game.id == wanted.id)


def options_of(setup: Setup, here: Setup) -> dict[str, object]:
    """The options that must change for a board to describe a saved game."""
    rivals = () if setup.mode == "daily" else ("difficulty", "opponents")
    seed = () if here.seed == setup.dice_seed else ("seed",)  # A date that was asked for outlasts midnight.
    names = "mode", "rules", "rolls", "position", "real_dice", *seed, *rivals
    changed = (name for name in names if vars(setup)[name] != vars(here)[name])
    return {name: as_opponents(setup) if name == "opponents" else getattr(setup, name) for name in changed}


def offer(saved: SavedGame | None, left_behind: bool) -> Offer | None:
    if saved is None and left_behind:
        over = "This game was finished, or given up, in another tab or window."
        return Offer(title="Left behind", detail=over, scores="", dice=(), note="", canResume=False, canRestart=True)
    if saved is None:
        return None
    game = Game.from_transcript(saved.transcript)
    at_stake = f", with {game.turn_points:,} at stake" if game.turn_points else ""
    return Offer(
        title="Left behind" if left_behind else "Welcome back",
        detail=f"{title_of_game(saved.transcript)} · turn {game.state.round}{at_stake}",
        scores=score_line(game),
        dice=game.dice,
        note="This game went on in another tab or window." if left_behind else "Starting afresh gives this game up.",
        canResume=True,
        canRestart=not left_behind,
    )
