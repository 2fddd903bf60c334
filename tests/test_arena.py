import itertools
import random
import time
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from helpers import HOUSES, banks_at, chaser, closer, hangs, picky

import farkle_widget as fk
from farkle_widget import progress
from farkle_widget.arena import simulation
from farkle_widget.arena.referee import Referee
from farkle_widget.arena.results import Figure
from farkle_widget.play.computers import read_bot
from farkle_widget.reports.bots import Tournament


def coin(turn):
    return random.choice(["bank", "roll"])


def remembering():
    throws = itertools.count(1)
    return lambda turn: "roll" if next(throws) % 3 else "bank"


@pytest.mark.parametrize(
    ("bot", "points"),
    [("optimal", 591.067014), (" Medium", 537.604364), (banks_at(300), 483.617031), (banks_at(0), 415.541409)],
)
@pytest.mark.slow
def test_expected_points_are_exact(bot, points):
    figure = fk.expected_points(bot)
    assert figure == pytest.approx(points, abs=1e-6)
    assert figure.exact
    assert repr(figure) == repr(float(figure))


def test_easy_is_exact_as_a_mixture():
    lines = {200: 1, 250: 2, 300: 4, 350: 2, 400: 1, 450: 1}
    mixture = sum(weight * fk.expected_points(banks_at(line)) for line, weight in lines.items()) / 11
    assert fk.expected_points("easy") == pytest.approx(mixture)


@pytest.mark.slow
def test_the_distribution_of_a_turn():
    at_once = fk.turn_distribution(banks_at(0))
    assert (at_once[0], at_once[3000]) == pytest.approx((5 / 216, 6 / 6**6))
    rules = HOUSES[3]
    assert sum(fk.turn_distribution(picky, rules).values()) == pytest.approx(1)
    assert fk.turn_distribution(rules=HOUSES[1]).mean == pytest.approx(fk.solve_turn(HOUSES[1]).expected_points)


def test_exact_win_chances():
    assert fk.win_chance("medium", "medium") == pytest.approx(0.531749, abs=1e-6)
    assert fk.win_chance("optimal", "optimal") == pytest.approx(0.532964, abs=1e-5)


@pytest.mark.parametrize("rules", [replace(rules, target=3000) for rules in HOUSES[:3]])
@pytest.mark.slow
def test_exact_chances_agree_with_simulation(rules):
    exact, result = fk.win_chance(picky, "easy", rules=rules), fk.simulate([picky, "easy"], 200_000, 1, rules)
    assert exact.exact
    assert (result.wins[0] + result.draws / 2) / result.games == pytest.approx(exact, abs=0.004)


@pytest.mark.parametrize(
    ("bot", "reason"),
    [
        (lambda turn: "bank" if turn.points > hash((*turn.scores,)) % 500 else "roll", "too many positions"),
        (coin, "random or remembers"),
        (remembering(), "random or remembers"),
        (lambda turn: "roll" if np.random.rand() < 1e-9 else "bank", "random or remembers"),
        (lambda turn, own=random.Random(1): "roll" if own.random() < 0.02 else "bank", "random or remembers"),  # noqa: B008
    ],
)
@pytest.mark.slow
def test_what_cannot_be_exact_is_labelled(bot, reason):
    figure = fk.win_chance(bot, "medium", games=200, seed=1)
    assert not figure.exact
    assert figure.interval[0] < figure < figure.interval[1]
    assert "simulated over 200 games" in repr(figure)
    assert reason in repr(figure)


@pytest.mark.slow
def test_a_random_bots_points_come_with_an_interval():
    figure = fk.expected_points(coin, seed=1)
    assert not figure.exact
    assert 0 < figure.interval[1] - figure < 5


@pytest.mark.parametrize(("rules", "seats"), list(zip(HOUSES, [2, 3, 4, 3, 2], strict=True)))
@pytest.mark.slow
def test_arrays_agree_with_the_engine(rules, seats):
    rules, entries, games = replace(rules, target=1500), [chaser, "hard", "medium", "easy"][:seats], 12_000
    referee, bots = Referee(random.Random(1)), [read_bot(entry) for entry in entries]
    ends = [referee.play_game(bots, rules) for _ in range(games)]
    result = fk.simulate(entries, 400_000, 1, rules)
    for seat in range(seats):
        assert sum(end.winner == seat for end in ends) / games == pytest.approx(result.win_rates[seat], abs=0.016)
        turns = sum(len(range(seat, end.turn, seats)) for end in ends)
        assert sum(end.scores[seat] for end in ends) / turns == pytest.approx(result.points_per_turn[seat], rel=0.03)


@pytest.mark.slow
def test_optimal_at_a_table_of_three_agrees_with_the_engine():
    rules, entries, games = fk.Rules(target=600), ["medium", "optimal", "medium"], 6000
    referee, bots = Referee(random.Random(1)), [read_bot(entry) for entry in entries]
    won = sum(referee.play_game(bots, rules).winner == 1 for _ in range(games))
    assert won / games == pytest.approx(fk.simulate(entries, 20_000, 1, rules).win_rates[1], abs=0.022)


def test_a_bot_that_reads_each_score_is_shown_them_all():
    def counts_heads(turn):
        return "bank" if len(turn.scores) == 2 or turn.points >= 1000 else "roll"

    assert fk.simulate([counts_heads, "easy", "easy"], 300, seed=1).points_per_turn[0] < 400


def test_a_bot_with_a_memory_sees_whole_games_in_order():
    seen = []

    def watchful(turn):
        seen.append(turn.my_score)
        return chaser(turn)

    fk.simulate([watchful, "optimal"], games=20, seed=1, rules=fk.Rules(target=4000))
    assert sum(now < before for before, now in itertools.pairwise(seen)) == 19


@pytest.mark.parametrize("bot", [banks_at(350), closer])
@pytest.mark.slow
def test_a_function_of_the_turn_runs_as_arrays(bot, monkeypatch):
    monkeypatch.delattr(Referee, "play_turn")
    result = fk.simulate([bot, "medium"], 2_000_000, seed=1)
    assert (result.wins[0] + result.draws / 2) / result.games == pytest.approx(fk.win_chance(bot, "medium"), abs=0.0012)


@pytest.mark.parametrize("bots", [["easy", "medium", picky], [chaser, "easy"], [coin, "medium"]])
@pytest.mark.slow
def test_simulations_are_repeatable(bots):
    shared = random.getstate()
    first, again, other = (fk.simulate(bots, games=300, seed=seed) for seed in (1, 1, "two"))
    assert first == again != other
    assert sum(first.wins) + first.draws == 300
    assert random.getstate() == shared


def test_points_per_turn_count_farkles_as_zero():
    result = fk.simulate(["medium", "medium"], 50_000, seed=1, rules=fk.Rules(opening_minimum=0))
    assert result.points_per_turn == pytest.approx([537.6, 537.6], abs=2)


@pytest.mark.slow
def test_memory_stays_flat():
    def peak(games):
        tracemalloc.start()
        fk.simulate(["medium", "medium"], games, seed=1, rules=fk.Rules(target=1000))
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    peak(10)
    assert peak(2_000_000) < 1.5 * peak(100_000)


@pytest.mark.slow
def test_games_that_would_never_end_are_stopped():
    shy = banks_at(12_000)
    for measure in lambda: fk.simulate([shy, shy], 10**6), lambda: fk.win_chance(shy, shy):
        with pytest.raises(fk.BotError, match="hardly ever bank"):
            measure()


@pytest.mark.slow
def test_a_match_that_would_never_end_is_said_to_count_for_neither():
    def when_behind(turn):
        return "bank" if turn.points >= 300 and turn.my_score <= turn.rival_score else "roll"

    def when_ahead(turn):
        return "bank" if turn.points >= 300 and turn.my_score >= turn.rival_score else "roll"

    result = fk.tournament([when_behind, when_ahead, "medium"], fk.Rules(target=1000))
    assert result.leaderboard["when_ahead"] == result.grid["when_ahead"]["Medium"]
    for shown in repr(result), result._repr_html_():
        assert "can reach scores at which they hardly ever bank" in shown
        assert "Their match counts for neither." in shown


def test_the_progress_bar_names_the_part_that_is_running(monkeypatch, capsys):
    monkeypatch.setattr(progress, "PATIENCE", 0)
    with progress.progress("Playing", 1), progress.progress("Asking {Ana}", 2) as done:
        done(0)
        time.sleep(0.15)  # The bar is redrawn ten times a second.
        done(1)
    *running, finished = capsys.readouterr().err.strip().split("\r")
    assert (", Asking {Ana}" in "".join(running), "Ana" in finished) == (True, False)


@pytest.mark.slow
def test_a_tournament_finishes_despite_broken_bots(impatient):
    def breaks_late(turn):
        return 1 / 0 if turn.last_round else chaser(turn)

    ana = banks_at(300)
    bots = {"Ana": ana, "Medium": "medium", "Stuck": hangs, "Late": breaks_late, "Called": "roll", "<i>": coin}
    result = fk.tournament(bots, games=300, seed=1)
    assert next(iter(result.leaderboard)) == "Medium"
    assert set(result.leaderboard) == {"Medium", "Ana", "<i>"}
    assert set(result.errors) == {"Stuck", "Late", "Called"}
    both_seatings = (fk.win_chance(ana, "medium") + 1 - fk.win_chance("medium", ana)) / 2
    assert result.grid["Ana"]["Medium"] == pytest.approx(both_seatings) == 1 - result.grid["Medium"]["Ana"]
    assert (result.grid["Ana"]["Medium"].exact, result.grid["Ana"]["<i>"].exact) == (True, False)
    assert "<i>" not in result._repr_html_()


@pytest.mark.slow
def test_a_stalemate_disqualifies_nobody():
    result = fk.tournament({"A": banks_at(12_000), "B": banks_at(13_000), "M": "medium"})
    assert (list(result.leaderboard), list(result.errors)) == (["M", "A", "B"], ["A v B"])
    alone = fk.tournament({"M": "medium", "Broken": lambda turn: None})
    assert "M: no rival finished" in repr(alone)
    assert "nan" not in alone._repr_html_()


@pytest.mark.slow
def test_equal_bots_tie_and_each_is_tabulated_once(monkeypatch):
    made, tabulate = [], simulation.tabulate
    monkeypatch.setattr(simulation, "tabulate", lambda bot, *more: made.append(bot.name) or tabulate(bot, *more))
    bots = {"Ana": lambda turn: chaser(turn), "Coin": coin, "Ben": lambda turn: chaser(turn), "Cy": closer}
    result = fk.tournament(bots, fk.Rules(target=2000), games=500, seed=1)
    assert made == list(bots)
    assert result.grid["Ana"]["Ben"] == pytest.approx(0.5, abs=1e-7)
    assert result.ranks["Ana"] == result.ranks["Ben"] < result.ranks["Coin"] == 4


@pytest.mark.slow
@pytest.mark.parametrize("place", [0, 1, 2])
def test_a_bot_with_a_memory_is_the_same_bot_to_every_rival(place):
    calls = itertools.count()
    bots = [("Ana", banks_at(300)), ("Ben", banks_at(300))]
    bots.insert(
        place, ("Tiring", lambda turn: "bank" if turn.points >= (300 if next(calls) < 8000 else 5000) else "roll")
    )
    result = fk.tournament(dict(bots), fk.Rules(target=2000), games=500, seed=1)
    assert result.grid["Ana"]["Tiring"] == pytest.approx(result.grid["Ben"]["Tiring"], abs=0.05)
    assert result.ranks == {"Ana": 1, "Ben": 1, "Tiring": 3}


@pytest.mark.slow
@pytest.mark.parametrize("place", [0, 1])
def test_a_simulated_match_agrees_with_the_exact_one(place):
    quick, calls = fk.Rules(target=1000), []
    bots = [("Medium", "medium")]
    bots.insert(place, ("Rash", lambda turn: calls.append(1) or banks_at(800)(turn)))
    played = fk.tournament(dict(bots), quick, games=3000, seed=1).grid["Rash"]["Medium"]
    exact = fk.tournament({"Rash": banks_at(800), "Medium": "medium"}, quick).grid["Rash"]["Medium"]
    assert (played.method, exact.exact) == ("simulated over 6,000 games", True)
    assert played.interval[0] < exact < played.interval[1]


def test_entries_that_the_intervals_cannot_separate_share_a_rank():
    intervals = {"a": (0.7, 0.7), "b": (0.58, 0.62), "c": (0.55, 0.59), "d": (0.56, 0.56), "e": (0.4, 0.5)}
    leaderboard = {name: Figure(sum(ends) / 2, ends) for name, ends in intervals.items()}
    assert Tournament(leaderboard, {}, {}, [], []).ranks == {"a": 1, "b": 2, "c": 2, "d": 2, "e": 5}


def test_entries_that_are_one_function_get_a_warning():
    entry = banks_at(300)
    with pytest.warns(UserWarning, match="Ana, Ben and Cy are one and the same function") as caught:
        fk.tournament({"Ana": entry, "Ben": entry, "Cy": entry, "M": "medium", "N": "medium"})
    assert [warning.filename for warning in caught] == [__file__]


@pytest.mark.slow
def test_a_tournament_has_one_bar_that_fills_steadily():
    told = []
    listening = progress.listener.set(lambda label, percent: told.append((label, percent)))
    fk.tournament([closer, chaser, coin], fk.Rules(target=2000), games=200)
    progress.listener.reset(listening)
    labels, percents = zip(*told, strict=True)
    assert set(labels) == {"Playing the tournament"}
    assert (percents[-1], max(np.diff([0, *percents])) < 20) == (100, True)


@pytest.mark.slow
def test_a_turns_points_do_not_depend_on_the_target():
    assert fk.expected_points("hard", fk.Rules(target=1000, opening_minimum=1000)) == pytest.approx(591.03, abs=0.01)


@pytest.mark.slow
def test_results_draw_themselves():
    results = (
        fk.simulate(["easy", "medium"], 100),
        fk.tournament({"$a$_": "easy", "b": "medium"}),
        fk.turn_distribution("easy"),
    )
    for result in results:
        assert 'fk-report"' in result._repr_html_()
        assert len(result.to_dataframe()) >= 2
        ax = result.plot()
        ax.figure.canvas.draw()
        assert ax.has_data()
