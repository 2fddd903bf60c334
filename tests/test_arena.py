import itertools
import random
import threading
import time
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from helpers import HOUSES, THOUSAND, banks_at, prepared, take_turn

import farkle_widget as fk
from farkle_widget.arena import arrays, players, policy, referee
from farkle_widget.play import watchdog
from farkle_widget.play.computers import read_bot


def picky(turn):
    """Keeps as few dice as it can, until it has enough to bank."""
    if turn.hot_dice or turn.points < 400:
        return "roll" if turn.hot_dice else fk.Move(min(fk.keeps(turn.throw, turn.rules), key=len), "roll")
    return "bank"


def chaser(turn):
    return "bank" if turn.points >= (300 if turn.my_score >= turn.rival_score else 500) else "roll"


def coin(turn):
    return random.choice(["bank", "roll"])


def remembering():
    throws = itertools.count(1)
    return lambda turn: "roll" if next(throws) % 3 else "bank"


def hangs(turn):
    while True:
        try:
            sum(range(1000))
        except Exception:
            continue


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(watchdog, "TIME_LIMIT", 1.0)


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
        (chaser, "looks at the scores"),
        ("hard", "looks at the scores"),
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


@pytest.mark.parametrize("rules", [replace(rules, target=4000) for rules in HOUSES])
@pytest.mark.parametrize("seats", [2, 3, 4])
@pytest.mark.slow
def test_arrays_match_the_engine_on_the_same_dice(rules, seats):
    bots, games = [read_bot(bot) for bot in [picky, "optimal", "medium", banks_at(100)][:seats]], 25
    numbers, used = np.random.default_rng(seats).integers(6**6, size=(games, 2000)), np.zeros(games, int)

    def draw(lanes):
        used[lanes] += 1
        return numbers[lanes, used[lanes] - 1]

    seated = [players.TablePlayer(policy.Policy(bot, rules), np.random.default_rng()) for bot in bots]
    seated[1] = players.optimal_player(rules)
    outcomes = arrays.play_games(seated, rules, games, draw, lambda played: None)
    for game in range(games):
        faces = (tuple(int(digit) + 1 for digit in np.base_repr(number, 6).zfill(6)) for number in numbers[game])
        state = referee.Referee(random.Random(), lambda dice, faces=faces: next(faces)[:dice]).play_game(bots, rules)
        assert (state.scores, state.turn) == (tuple(outcomes.scores[:, game]), outcomes.turns[game])


def test_a_bot_with_a_memory_sees_whole_games_in_order():
    seen = []

    def watchful(turn):
        seen.append(turn.my_score)
        return chaser(turn)

    fk.simulate([watchful, "optimal"], games=20, seed=1, rules=fk.Rules(target=4000))
    assert sum(now < before for before, now in itertools.pairwise(seen[1:])) == 19


def test_a_plain_student_function_runs_as_arrays():
    calls = []
    fk.simulate([lambda turn: calls.append(1) or banks_at(350)(turn), "medium"], 20_000, seed=1)
    assert len(calls) < 20_000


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


def sets_points(turn):
    turn.points = 9000


@pytest.mark.parametrize(
    ("bot", "advice"),
    [
        (lambda turn: None, "returned None.*return"),
        (lambda turn: turn.points > 300, 'returned False.*"bank" if'),
        (lambda turn: setattr(turn, "limit", 300), "tried to change the turn"),
        (lambda turn: "bank" if turn.points < 300 else "roll", "never banks with the 300 that a first bank needs"),
        (lambda turn: np.True_, "returned True"),
        (lambda turn: "bnak", "Did you mean 'bank'"),
        (lambda turn: turn.pionts, "Did you mean 'points'"),
        (lambda turn: fk.Move([6] * 6, "roll"), "the throw was.*could keep any one of"),
        (lambda turn: fk.Move(turn.throw, "bank"), "every kept die must score"),
        (lambda turn: fk.Move("roll", [1]), "keep must be a list"),
        (lambda turn: 1 / 0, r"line \d+.*ZeroDivisionError"),
        (lambda turn: exit(), "SystemExit"),
        (sets_points, "tried to change the turn"),
        (lambda turn: "roll", "never banks"),
        (lambda turn: "roll" if turn.my_score >= 0 else "bank", "never banks"),
        (hangs, "took too long"),
        (lambda turn: time.sleep(3), "took too long"),
    ],
)
@pytest.mark.slow
def test_beginners_mistakes_are_explained_with_the_position(bot, advice, impatient):
    with pytest.raises(fk.BotError, match=advice) as caught:
        fk.simulate([bot, "medium"], games=1000)
    assert "The position: throw" in str(caught.value)


@pytest.mark.parametrize(
    ("bot", "advice"),
    [
        ("bank", r"my_bot, not my_bot\(\)"),
        (None, "without parentheses"),
        (lambda: "bank", "one argument"),
        ("meduim", "'medium'"),
        (3, "function"),
    ],
)
def test_what_is_not_a_bot_is_refused(bot, advice):
    with pytest.raises(fk.BotError, match=advice):
        fk.expected_points(bot)


@pytest.mark.slow
def test_a_stopped_bot_does_not_keep_running(impatient):
    before = set(threading.enumerate())
    with pytest.raises(fk.BotError):
        fk.expected_points(hangs)
    for thread in set(threading.enumerate()) - before:
        thread.join(10)
        assert not thread.is_alive()


@pytest.mark.slow
def test_games_that_would_never_end_are_stopped():
    shy = banks_at(12_000)
    for measure in lambda: fk.simulate([shy, shy], 10**6), lambda: fk.win_chance(shy, shy):
        with pytest.raises(fk.BotError, match="hardly ever bank"):
            measure()


def test_a_bot_at_the_table_sees_its_fields_and_bank_below_the_minimum_rolls_on():
    seen = []

    def eager(turn):
        seen.append(
            (turn.throw, turn.points, turn.dice_left, turn.hot_dice, turn.can_bank, turn.scores, turn.last_round)
        )
        return " Bank"

    game = prepared(THOUSAND, [5, 2, 3, 3, 4, 6], [1, 1, 1, 5, 5], opponents=[eager])
    take_turn(game)
    assert seen == [
        ((2, 3, 3, 4, 5, 6), 50, 5, False, False, (0, 1000), False),
        ((1, 1, 1, 5, 5), 1150, 6, True, True, (0, 1000), False),
    ]
    assert game.scores == {"You": 1000, "eager": 1150}


def test_a_broken_bot_at_the_table_is_reported_and_the_game_goes_on():
    game = prepared(THOUSAND, THOUSAND, opponents=[lambda turn: None])
    with pytest.raises(fk.BotError, match="Medium played the rest"):
        take_turn(game)
    assert game.scores == {"You": 1000, "Bot": 1000}


@pytest.mark.slow
def test_a_tournament_finishes_despite_broken_bots(impatient):
    def breaks_late(turn):
        return 1 / 0 if turn.last_round else chaser(turn)

    ana = banks_at(300)
    bots = {"Ana": ana, "Medium": "medium", "Stuck": hangs, "Late": breaks_late, "Called": "roll", "<i>": chaser}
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
    result = fk.tournament({"A": banks_at(6000), "B": banks_at(7000), "M": "medium"})
    assert (list(result.leaderboard), list(result.errors)) == (["M", "A", "B"], ["A v B"])
    alone = fk.tournament({"M": "medium", "Broken": lambda turn: None})
    assert "M: no rival finished" in repr(alone)
    assert "nan" not in alone._repr_html_()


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
