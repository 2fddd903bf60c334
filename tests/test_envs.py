"""The Gymnasium environments, and the exact grades of what is learnt on them."""

import random
from collections import defaultdict
from importlib import import_module

import gymnasium
import numpy as np
import pytest
from brute_force import SUDDEN
from gymnasium.utils.env_checker import check_env
from helpers import picky, play_out

import farkle_widget as fk
import farkle_widget.envs

ODD = fk.Rules(dice=5, weights=(1, 1, 0, 1, 1, 2), must_roll_hot_dice=True, bank_minimum=400)


def make(name="Turn", **options):
    return gymnasium.make(f"Farkle/{name}-v0", **options)


def episode(env, policy, seed=None):
    (observation, info), done = env.reset(seed=seed), False
    while not done:
        observation, reward, done, _, info = env.step(policy(observation, info["action_mask"]))
        assert env.observation_space.contains(observation)
        assert not info["illegal"]
    return reward


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("rules", [None, "zilch", ODD])
@pytest.mark.parametrize("name", ["Turn", "Race"])
def test_gymnasiums_own_check_passes_and_an_illegal_action_gives_up(name, rules):
    check_env((env := make(name, rules=rules, render_mode="ansi")).unwrapped)
    _, info = env.reset(seed=1)
    assert "0 at stake" in env.render()
    _, reward, done, _, info = env.step(info["action_mask"].argmin())
    assert (reward, done, info["illegal"], "over" in env.render()) == (0, True, True, True)


@pytest.mark.parametrize("rules", [None, ODD, pytest.param("tavern", marks=pytest.mark.long)])
def test_the_models_best_policy_is_the_solvers_and_is_graded_exactly(rules):
    env, values = make(rules=rules).unwrapped, {}

    def worth(state, action):
        outcomes = env.P[state][action]
        return sum(chance * (reward + (0 if done else values[after])) for chance, after, reward, done in outcomes)

    for state in reversed(env.P):  # Every action leads to a higher state, so one sweep is enough.
        values[state] = max(worth(state, action) for action in env.P[state])
    best = pytest.approx(fk.solve_turn(rules).expected_points, abs=0.01)
    assert values[env.initial_state_distrib.argmax()] == best
    assert all(
        sum(o[0] for o in each) == pytest.approx(1) for s in range(0, len(env.P), 97) for each in env.P[s].values()
    )
    table = np.array([max(env.P[state], key=lambda action: worth(state, action)) for state in env.P])
    graded = fk.expected_points(env.as_bot(lambda state, _: table[state]), rules)
    assert (graded, graded.exact) == (best, True)


@pytest.mark.parametrize(("name", "episodes", "within"), [("Turn", 5000, 25), ("Race", 1500, 0.06)])
def test_a_policy_earns_in_the_environment_what_its_bot_does_in_the_arena(name, episodes, within):
    def policy(observation, mask):
        return mask.argmax() if name == "Turn" else max(np.flatnonzero(mask), key=lambda action: action ^ 1)

    env = make(name, rules=SUDDEN)
    bot, rewards = env.unwrapped.as_bot(policy), [episode(env, policy, seed) for seed in range(episodes)]
    assert rewards[:20] == [episode(env, policy, seed) for seed in range(20)]
    expected = (
        fk.expected_points(bot, SUDDEN)
        if name == "Turn"
        else fk.win_chance(lambda turn: bot(turn) if random.random() else "", "medium", SUDDEN, games=1500, seed=1)
    )
    assert np.mean(rewards) == pytest.approx(expected, abs=within)
    assert "policy" in play_out(fk.FarkleWidget(opponents=[bot], rules=SUDDEN)).scores


def test_looking_up_in_a_defaultdict_is_no_memory_but_counting_in_one_is():
    env, arrays, nested = (
        make(rules=SUDDEN).unwrapped,
        defaultdict(lambda: np.zeros(8)),
        defaultdict(lambda: defaultdict(float)),
    )
    counts, noisy = defaultdict(int), defaultdict(lambda: np.random.rand(8))

    def counting(state, mask):
        counts[state] += 1
        return mask.argmax()

    policies = {
        lambda state, mask: np.where(mask, arrays[state], -1).argmax(): True,
        lambda state, mask: max(np.flatnonzero(mask), key=lambda action: nested[state][action]): True,
        lambda state, mask: (mask * noisy[state]).argmax(): False,
        lambda _, mask: random.choice(np.flatnonzero(mask)): False,
        counting: False,
    }
    for policy, exact in policies.items():
        if exact:
            assert fk.win_chance(env.as_bot(policy), "medium", SUDDEN).exact
        else:
            with pytest.raises(fk.BotError, match="random or remembers"):
                fk.review_bot(env.as_bot(policy), SUDDEN)


def test_a_policys_illegal_action_is_named():
    with pytest.raises(fk.BotError, match="action 0, where its action_mask allows only"):
        fk.expected_points(make().unwrapped.as_bot(lambda *_: 0))


@pytest.mark.parametrize(
    ("bot", "rules"), [("easy", None), (picky, SUDDEN), pytest.param("medium", "zilch", marks=pytest.mark.long)]
)
def test_a_bots_costs_add_up_to_its_gap_from_best_play(bot, rules):
    review = fk.review_bot(bot, rules)
    gap = fk.solve_turn(rules).expected_points - fk.expected_points(bot, rules)
    assert review.to_dataframe().cost.sum() == pytest.approx(gap, abs=1e-3) == review.gap
    assert review[0].cost == max(mistake.cost for mistake in review)
    assert review._repr_html_().count('class="fk-decision"') == 5


def test_a_bot_sees_its_legal_moves_and_a_game_says_who_is_to_move():
    assert fk.expected_points(lambda turn: turn.legal_moves[-1]).exact
    game = fk.Game(opponents=[fk.Human("Ben")], rolls=[[2, 2, 3, 3, 4, 6]])
    assert game.to_move == "You"
    game.roll()
    assert game.to_move == "Ben"


def test_a_library_that_loads_a_part_of_itself_late_is_no_memory(monkeypatch):
    monkeypatch.delitem(vars(np), "ma", raising=False)
    monkeypatch.setitem(vars(np), "__getattr__", lambda name: vars(np).setdefault(name, import_module(f"numpy.{name}")))
    assert fk.expected_points(lambda turn: "bank" if np.ma.array([turn.points]).max() > 300 else "roll").exact
