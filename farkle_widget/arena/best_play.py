"""Optimal's turns. It is too slow to ask, so its moves are read off the solver, for many positions at once."""

import numpy as np

from ..engine.rules import Rules
from ..progress import progress
from ..solver.best_turn import banking
from ..solver.choices import choices, chooser
from ..solver.graph import Indices, Values
from ..solver.turn_values import solve_columns

COLUMNS_AT_ONCE = 100  # More would spill out of the processor's cache.
NEGLIGIBLE, ADDRESS = 1e-10, 2**31 - 1

Turns = tuple[Indices, Values]  # each position's row, and the chances by [row, steps banked]


def best_turns(rules: Rules, scores: Indices, still_to_play: int | None) -> Turns:
    """`scores[seat, column]` is in steps, the mover's first. In the last round, only the gap matters."""
    (mine, rival), parts = scores, []
    tiles = (rival // 10 << 32) + (mine << 16) + rival  # A batch is as slow as its longest turn, so neighbours share.
    places = tiles if still_to_play is None else np.where(mine, rival - mine, -rival)
    _, firsts, rows = np.unique(places, return_index=True, return_inverse=True)
    with progress("Working out Optimal's turns", len(firsts)) as done:
        for first in range(0, len(firsts), COLUMNS_AT_ONCE):
            done(first)
            parts.append(follow(rules, scores[:, firsts[first : first + COLUMNS_AT_ONCE]], still_to_play))
    return rows, stack_rows(parts)


def stack_rows(parts: list[Values]) -> Values:
    width = max(part.shape[1] for part in parts)
    return np.concatenate([np.pad(part, ((0, 0), (0, width - part.shape[1]))) for part in parts], dtype=np.float32)


def solve_nodes(rules: Rules, scores: Indices, still_to_play: int | None) -> tuple[Indices, Indices]:
    """Each node's key, and whether best play rolls on from it, by [steps, dice - 1, column]."""
    bank, roll, heights = solve_columns(rules, scores, scores[0] > 0, still_to_play)
    worth, rolls = banking(rules, bank, heights, scores[0] > 0), np.zeros((len(bank), rules.dice, len(heights)), bool)
    rolls[: len(roll)] = (roll > worth[: len(roll)]) & (np.arange(len(roll))[:, None, None] < heights)
    np.copyto(worth[: len(roll)], roll, where=rolls[: len(roll)])
    # A key is the node's worth with its address in the lowest bits, so the highest key names the best choice. Ties go
    # as in `ranked_moves`: to banking, and then to more points.
    addresses = np.arange(worth.size).reshape(worth.shape)
    return worth.view(np.int32).astype(np.int64) << 32 | ~rolls << np.int64(31) | addresses, rolls


def optimal_player(rules: Rules, dice: np.random.Generator, scores: list[Indices], still_to_play: Indices) -> Indices:
    """Works out only the positions that come up: for short runs, and for more players than a table can hold."""
    banked, positions = np.empty_like(scores[0]), np.array(scores)
    by_height = np.argsort(positions[0] - positions[1:].max(axis=0))
    for turns in np.unique(still_to_play).tolist():
        games = by_height[still_to_play[by_height] == turns]
        for some in np.array_split(games, len(games) // COLUMNS_AT_ONCE + 1):
            banked[some] = play_turns(rules, positions[:, some], None if turns < 0 else turns, dice)
    return banked


def play_turns(rules: Rules, scores: Indices, still_to_play: int | None, dice: np.random.Generator) -> Indices:
    """The steps banked in one turn for each column, throw by throw: less work than every turn's chances."""
    (keys, rolls), (*_, chances, offered) = solve_nodes(rules, scores, still_to_play), choices(rules)
    width, totals = scores.shape[1], chances.cumsum(axis=1)[:, :-1]
    steps, left, going = np.zeros(width, int), np.full(width, rules.dice - 1), np.arange(width)
    while len(going):
        offsets = offered[(totals[left[going]] <= dice.random((len(going), 1))).sum(axis=1)]
        best = keys.take((steps[going, None] * rules.dice + offsets) * width + going[:, None]).max(axis=1) & ADDRESS
        steps[going], left[going] = np.divmod(best // width * (scored := offsets[:, 0] > 0), rules.dice)
        going = going[rolls.take(best) & scored]
    return steps


def follow(rules: Rules, scores: Indices, still_to_play: int | None) -> Values:
    (keys, rolls), chances = solve_nodes(rules, scores, still_to_play), choices(rules).chances
    choose, reached = chooser(rules, keys, np.arange(scores.shape[1])), np.zeros(keys.shape)
    reached[0, -1], rolls[0, -1] = 1, True
    for steps in np.flatnonzero(rolls.any(axis=(1, 2))).tolist():
        throwing = reached[steps] * rolls[steps]
        if (dice := throwing.max(axis=1) > NEGLIGIBLE).any():
            kinds = np.flatnonzero(chances[dice].any(axis=0))
            targets = choose(steps).take(kinds, axis=0) & ADDRESS
            np.add.at(reached.ravel(), targets.ravel(), (chances[:, kinds].T @ throwing).ravel())
    banked: Values = (reached * ~rolls).sum(axis=1)
    banked[0] = 1 - banked[1:].sum(axis=0)
    return banked.T.astype(np.float32, order="C")
