"""One plain sentence on why the best move is best."""

from ..engine.scoring import ALL_DICE, NUMBER_WORDS, options, reading
from ..engine.state import Move, State, play
from ..solver.odds import farkle_chance


def dice_in_words(count: int) -> str:
    return "one die" if count == 1 else f"{NUMBER_WORDS[count]} dice"


def move_in_words(state: State, move: Move) -> str:
    keep = options(state.dice, state.rules).keeps[move.keep]
    then = (
        f"bank {state.turn_points + keep.points:,}"
        if move.action == "bank"
        else f"roll {dice_in_words(keep.dice_left)}"
    )
    return f"Keep {reading(move.keep, state.rules)} and {then}"


def hint(state: State, move: Move) -> str:
    reason = why_bank(state, move) if move.action == "bank" else why_roll(state, move)
    return f"{move_in_words(state, move)}: {reason}."


def why_bank(state: State, move: Move) -> str:
    keeps, richest = options(state.dice, state.rules)
    after = play(state, move)
    if after.winner == state.seat:
        return "that wins the game"
    if not state.solo and after.ends_at is None and play(state, Move(richest.faces, "bank")).ends_at is not None:
        return "stopping short of the target is safer than opening the last round with so small a lead"
    dice = keeps[move.keep].dice_left
    return f"rolling {dice_in_words(dice)} would lose it {float(farkle_chance(dice, state.rules)):.0%} of the time"


def why_roll(state: State, move: Move) -> str:
    keeps, richest = options(state.dice, state.rules)
    keep = keeps[move.keep]
    points, risk = state.turn_points + keep.points, f"{float(farkle_chance(keep.dice_left, state.rules)):.0%}"
    mine, *rivals = state.scores_from_mover
    if keep.points < richest.points:
        gain = "the extra dice are" if keep.dice_left > richest.dice_left else "room below the target is"
        return f"{gain} worth more than the {richest.points - keep.points:,} points you pass up"
    if points < state.least_bank:
        return f"a first bank needs {state.least_bank:,}"
    if state.last_round and mine + points < max(rivals):
        return "banking now would lose the game"
    if rivals and mine + points >= state.rules.target and (state.last_round or state.rules.last_round):
        return f"banking now is too far from a sure win, so the {risk} Farkle risk is worth taking"
    if keep.dice_left == ALL_DICE:
        return f"hot dice Farkle only {risk} of the time"
    if rivals and max(rivals) - mine - points >= 1000:
        return f"you would still be {max(rivals) - mine - points:,} behind, so the {risk} Farkle risk is worth taking"
    return f"with {points:,} at stake, the {risk} Farkle risk is worth taking"
