"""Exact means exact: for every function of the turn, and for nothing else."""

import collections
import functools
import heapq
import itertools
import json
import math
import random
import shutil
import sqlite3
import statistics
import time
import types
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from helpers import HOUSES, PROJECT, banks_at, chaser, closer, picky, python

import farkle_widget as fk
from farkle_widget.arena.tables import computers_table, tabulate
from farkle_widget.engine.state import State, land, play
from farkle_widget.play.computers import read_bot
from farkle_widget.play.turn import Turn
from farkle_widget.solver.odds import throws

SHORT = fk.Rules(target=1000)


@pytest.mark.parametrize(
    ("first", "second", "chance"),
    [(closer, "medium", 0.551547), (chaser, "medium", 0.529599), (chaser, closer, 0.509326)],
)
@pytest.mark.slow
def test_reference_chances_for_bots_that_read_the_scores(first, second, chance):
    figure = fk.win_chance(first, second)
    assert (figure, figure.exact) == (pytest.approx(chance, abs=3e-6), True)


@pytest.mark.parametrize("rules", [SHORT, replace(HOUSES[1], target=1500), replace(HOUSES[2], target=2000)])
@pytest.mark.slow
def test_optimals_table_wins_what_the_solver_predicts_and_beats_the_rest(rules):
    result = fk.tournament({"One": "optimal", "Hard": "hard", "Chaser": chaser}, rules)
    assert next(iter(result.leaderboard)) == "One"
    assert all(chance.exact for chance in result.leaderboard.values())
    bots = [read_bot("optimal")] * 2
    chance, _ = fk.arena.exact.first_seat_chances(bots, {bots[0]: computers_table("optimal", rules)})
    assert chance == pytest.approx(fk.solve_game(rules).win_chance(0, 0), abs=5e-6)


def through_the_engine(bot, state, rare=1e-6):
    """{points banked: chance} for one turn, from every throw in turn. Turns rarer than `rare` are left out."""
    banked, reached, waiting = collections.Counter(), collections.Counter({(0, 6): 1.0}), [(0, 6)]
    while waiting:
        points, dice = heapq.heappop(waiting)
        for throw, ways in throws(dice).items() if reached[points, dice] > rare else ():
            chance = reached[points, dice] * ways / 6**dice
            after = land(state._replace(turn_points=points, tray=(1,) * (6 - dice)), throw)
            if after.dice:
                keep, action = bot.decide(bot.styles[0], Turn(after))
                after = play(after, fk.Move(keep.faces, action))
            if after.turn > state.turn:
                banked[after.scores[0] - state.scores[0]] += chance
                continue
            if (node := (after.turn_points, after.dice_to_throw)) not in reached:
                heapq.heappush(waiting, node)
            reached[node] += chance
    return banked


def by_line(line):
    return lambda turn: "bank" if turn.points >= line(turn.my_score, turn.rival_score) else "roll"


def careful_division(mine, theirs):
    try:
        mine / theirs
    except:  # noqa: E722
        return 600
    return 300


def careful_range(mine, theirs):
    try:
        return 300 if mine in range(700, 5000) else 500
    except:  # noqa: E722
        return 900


@functools.cache
def cached(score):
    return 300 + score // 4


LINES = {
    "min, max and abs": lambda mine, theirs: min(700, max(200, abs(theirs - mine))),
    "a dict": lambda mine, theirs: {0: 500, 1: 400, 2: 300}.get(mine // 300, 200),
    "a list": lambda mine, theirs: [200, 400, 600][(theirs > mine) + (theirs > 700)],
    "an index": lambda mine, theirs: [200, 450, 300][mine // 50 % 3],
    "a root": lambda mine, theirs: 250 + 10 * math.sqrt(max(0, theirs - mine)),
    "rounding": lambda mine, theirs: round((theirs - mine) / 100) * 50 + math.ceil(mine / 7) + int(-mine / 9) + 300,
    "powers": lambda mine, theirs: 200 + (mine / 50) ** 2 + 2 ** (mine // 100),
    "a caught error": careful_division,
    "identity": lambda mine, theirs: 600 if (theirs > mine) is True and isinstance(mine, int) else 300,
    "text": lambda mine, theirs: 150 * len(f"{mine:,}"),
    "NumPy": lambda mine, theirs: np.interp(mine, [0, 1000], [600, 200]) + np.clip(mine, 0, 100),
    "a fraction": lambda mine, theirs: 300 + Fraction(mine, 3),
    "a cache": lambda mine, theirs: cached(mine) if mine < theirs else cached(theirs) - 100,
    "a range": lambda mine, theirs: 600 if theirs in range(500, 10**9) else 300,
    "a range, and the other score": lambda mine, theirs: 300 + 200 * (theirs > mine) + 100 * (mine in range(600, 5000)),
    "a range, with errors caught": careful_range,
    "a long loop": lambda mine, theirs: functools.reduce(lambda total, _: (total + total) / 2, range(100), mine + 200),
}


def moves_by_the_scores(turn):
    return picky(turn) if sum(turn.scores) % 200 and not turn.last_round else fk.Move(fk.best_keep(turn.throw), "bank")


def needs_real_numbers(turn):
    return "bank" if turn.points >= 250 + json.loads(json.dumps(turn.my_score)) // 2 else "roll"


@pytest.mark.parametrize(
    "entry",
    [*map(by_line, LINES.values()), needs_real_numbers, moves_by_the_scores, "hard", "optimal"],
    ids=[*LINES, "real numbers", "moves", "hard", "optimal"],
)
@pytest.mark.slow
def test_a_table_is_what_the_engine_gives_when_the_bot_is_asked_plainly(entry):
    bot, chance = read_bot(entry), random.Random(1)
    table = computers_table(entry, SHORT) if bot.built_in else tabulate(bot, SHORT, math.inf)
    scores = [0, *range(300, 1000, 50)]
    pairs = [
        (0, 0),
        (950, 0),
        (0, 1250),
        (800, 1000),
        *((chance.choice(scores), chance.choice(scores)) for _ in range(2)),
    ]
    for mine, theirs in pairs:
        plain = through_the_engine(bot, State(SHORT, (mine, theirs), ends_at=1 if theirs >= 1000 else None))
        row = table.chances[table.row(mine // 50, theirs // 50)]
        assert {points: row[points // 50] for points in plain if points < 3000} == pytest.approx(
            {points: plain[points] for points in plain if points < 3000}, abs=5e-6
        )


@pytest.mark.parametrize(
    "line",
    [
        lambda mine, theirs: 900 - ((mine + 1) * 2**50 * 3 + 1) % 2 * 600,  # Floats would make it 900.
        lambda mine, theirs: 300 + 0 * statistics.mean([mine, theirs]),
    ],
)
@pytest.mark.slow
def test_a_bot_that_must_be_asked_about_each_position_is_simulated_and_labelled(line):
    chance = fk.win_chance(by_line(line), "medium", SHORT, games=4000, seed=1)
    assert "too many positions" in chance.method
    assert chance.interval[0] < fk.win_chance(banks_at(300), "medium", SHORT) < chance.interval[1]


COUNT = 0


def counts_in_a_global(turn):
    global COUNT
    COUNT += 1
    return "bank" if turn.points >= (300 if COUNT < 10**7 else 2000) else "roll"


def in_a_closure():
    calls = 0

    def bot(turn):
        nonlocal calls
        calls += 1
        return "bank" if turn.points >= (300 if calls < 10**7 else 2000) else "roll"

    return bot


@dataclass
class Counts:
    calls: int = 0
    by_all = 0

    def __call__(self, turn):
        self.calls += 1
        return "bank"

    def in_the_class(self, turn):
        type(self).by_all += 1
        return "bank"


def changing(thing, change):
    """A bot that changes something, though it never changes its mind."""

    def bot(turn):
        change(thing, turn)
        return "bank"

    return bot


def database():
    connection = sqlite3.connect(":memory:")
    connection.execute("create table seen (points)")
    return connection


REMEMBERING = {
    "a global": lambda: counts_in_a_global,
    "a global in a helper": lambda: lambda turn: counts_in_a_global(turn),
    "a closure": in_a_closure,
    "an attribute": Counts,
    "a class": lambda: Counts().in_the_class,
    "a partial": lambda: functools.partial(Counts.__call__, Counts()),
    "a default": lambda: lambda turn, seen=[]: seen.append(1) or "bank",
    "a bound method": lambda: changing([].append, lambda add, turn: add(1)),
    "deep in a dict": lambda: changing({"a": [{"n": 0}]}, lambda it, turn: it["a"][0].update(n=turn.points)),
    "a function's attribute": lambda: changing(lambda: 0, lambda it, turn: setattr(it, "last", turn.points)),
    "a namespace": lambda: changing(types.SimpleNamespace(), lambda it, turn: setattr(it, "last", turn.points)),
    "a counter": lambda: changing(itertools.count(), lambda it, turn: next(it)),
    "a generator": lambda: changing((n for n in range(10**9)), lambda it, turn: next(it)),
    "an array": lambda: changing(np.zeros(3), lambda it, turn: np.add(it, 1, out=it)),
    "a database": lambda: changing(database(), lambda it, turn: it.execute("insert into seen values (1)")),
    "its own generator": lambda: changing(np.random.default_rng(1), lambda it, turn: it.random()),
    "randomness imported late": lambda: lambda turn: __import__("random").random() * 0 or "bank",
    "the clock": lambda: lambda turn: "bank" if time.time() else "roll",
    "in one rare position, and then back": lambda: changing(
        [False], lambda it, turn: it.__setitem__(0, turn.my_score == 650 and turn.points == 500)
    ),
}


@pytest.mark.parametrize("make", REMEMBERING.values(), ids=REMEMBERING)
def test_a_bot_that_changes_anything_it_can_reach_is_simulated(make):
    assert not fk.win_chance(make(), "easy", SHORT, games=20).exact


def test_a_bot_that_turns_greedy_after_ten_thousand_calls_is_measured_as_it_plays():
    calls = [0]

    def bot(turn):
        calls[0] += 1
        return "bank" if turn.points >= (300 if calls[0] < 10_000 else 3000) else "roll"

    assert fk.win_chance(bot, "medium", games=1000, seed=1).interval[1] < 0.2


@dataclass
class Settings:
    line: int = 300

    def __call__(self, turn):
        return "bank" if turn.points >= self.line else "roll"


@pytest.mark.parametrize(
    "make",
    [
        Settings,
        lambda: functools.partial(Settings.__call__, Settings()),
        lambda lines=np.full(7, 300): by_line(lambda *_: lines[3]),  # noqa: B008
        lambda lines=pd.DataFrame({"line": [300]}): by_line(lambda *_: lines.loc[0, "line"]),  # noqa: B008
        lambda solved=fk.solve_turn(): by_line(lambda *_: solved.bank_at[1] - 50),  # noqa: B008
        lambda: by_line(lambda *_: sum([100 for _ in range(3)]) + fk.score([2])),
    ],
)
@pytest.mark.slow
def test_a_bot_that_only_reads_is_exact(make):
    points = fk.expected_points(make())
    assert (points, points.exact) == (pytest.approx(483.617031), True)


RULE_CHECK = """
import random
import farkle_widget as fk
from farkle_widget.arena.referee import Referee
from farkle_widget.play.computers import read_bot

rules, games = fk.Rules(target=1200), 8000
eager = lambda turn: "bank"
assert abs(fk.expected_points(eager) - 415.541409) > 5
assert fk.solve_turn().expected_points < 591.06
assert abs(fk.solve_turn().expected_points - fk.expected_points("optimal")) < 1e-4
for first, second in (eager, "hard"), ("optimal", "optimal"):
    referee, bots = Referee(random.Random(1)), [read_bot(first), read_bot(second)]
    won = sum({0: 1, 1: 0, None: 0.5}[referee.play_game(bots, rules).winner] for _ in range(games))
    assert abs(won / games - fk.win_chance(first, second, rules)) < 0.018
mirror = fk.tournament({"a": "optimal", "b": lambda turn: "bank"}, rules)
assert mirror.leaderboard["a"] > 0.5
bots = [read_bot("optimal")] * 2
table = fk.arena.tables.computers_table("optimal", rules)
print(abs(fk.arena.exact.first_seat_chances(bots, {bots[0]: table})[0] - fk.solve_game(rules).win_chance()) < 1e-5)
"""


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("keep.points >= needed_to_bank", "keep.points >= needed_to_bank and 1 < keep.dice_left < ALL_DICE"),
        ("needed = self.least_bank - ", "needed = max(self.least_bank, 400) - "),
    ],
    ids=["one die and hot dice must be rolled", "every bank needs 400"],
)
@pytest.mark.slow
def test_a_rule_written_in_the_engine_alone_reaches_the_solver_and_the_arena(old, new, tmp_path):
    shutil.copytree(PROJECT / "farkle_widget", tmp_path / "farkle_widget")
    engine = tmp_path / "farkle_widget" / "engine" / "state.py"
    source = engine.read_text(encoding="utf-8")
    assert old in source
    engine.write_text(source.replace(old, new), encoding="utf-8")
    said, _ = python(RULE_CHECK).communicate()
    assert said.strip() == "True"
