"""The widget's traits and messages, without a browser."""

import ipywidgets
import numpy as np
import pytest
import traitlets
from helpers import FARKLE, THOUSAND, ask, banks_at, prepared, snapshot, take_turn

import farkle_widget as fk
from farkle_widget.play.game import Game


@pytest.fixture
def game():
    game = prepared(THOUSAND, [5, 2, 3], THOUSAND)
    game.roll()
    return game


def test_options_as_people_give_them():
    game = fk.FarkleWidget(
        mode="Quick", difficulty=" HARD", opponents=np.int64(2), rolls=np.array([THOUSAND]), player=" Ana  B "
    )
    game.roll()
    game.selection = np.array([2, 0])
    assert (game.mode, game.difficulty, list(game.scores)) == ("quick", "hard", ["Ana B", "Nova", "Juno"])
    assert (game.dice, game.selection, repr(game)) == (THOUSAND, [0, 2], "FarkleWidget(mode='quick')")


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("mode", "quik", "'classic', 'quick', 'daily'.*Did you mean 'quick'"),
        ("mode", None, "mode must be one of"),
        ("difficulty", "expert", "'easy', 'medium', 'hard', 'optimal'"),
        ("opponents", 4, "from 1 to 3"),
        ("opponents", True, "from 1 to 3"),
        ("opponents", [], "1 to 3 players"),
        ("opponents", "two", "must be a list"),
        ("opponents", [fk.Human("you")], "different names"),
        ("player", " ", "empty"),
        ("player", "x" * 101, "at most 100"),
        ("player", "a\nb", "one line"),
        ("rolls", [1, 2, 3], "Throw 1 of rolls"),
        ("rolls", [[7]], "from 1 to 6"),
        ("rules", {"target": 500}, "Rules"),
        ("coach", "yes", "True or False"),
        ("require_minimum", "no", "True or False"),
    ],
)
def test_a_bad_option_is_refused_and_changes_nothing(game, name, value, cause):
    with pytest.raises(ValueError, match=cause):
        fk.FarkleWidget(**{name: value})
    before = snapshot(game), getattr(game, name)
    with pytest.raises(ValueError, match=cause):
        setattr(game, name, value)
    assert (snapshot(game), getattr(game, name)) == before


def test_a_misspelt_option_is_refused():
    with pytest.raises(TypeError, match="Did you mean 'difficulty'"):
        fk.FarkleWidget(dificulty="hard")
    with pytest.raises(TypeError, match=r"Did you mean 'target'.*two_triplets"):
        fk.Rules(targt=5000)


def test_a_given_minimum_outlasts_a_change_of_player():
    game = fk.FarkleWidget(require_minimum=False)
    game.player = "Ben"
    assert game.require_minimum is False


def test_changing_an_option_starts_a_new_game(game):
    game.opponents = 3
    assert (game.dice, len(game.scores)) == ([], 4)
    game.mode = "daily"
    game.roll()
    game.difficulty = "hard"  # of no account in Daily
    assert (game.dice, list(game.scores)) == (THOUSAND, ["You"])


def test_options_link_to_other_controls(game):
    menu = ipywidgets.Dropdown(options=["classic", "quick", "daily"])
    traitlets.link((menu, "value"), (game, "mode"))
    menu.value = "daily"
    assert list(game.scores) == ["You"]
    ask(game, "set", name="mode", value="quick")
    assert menu.value == "quick"


def test_observers_see_a_whole_position(game):
    seen = []
    game.observe(lambda _: seen.append((game.dice, game.tray, game.turn_points, game.selection)), "dice")
    game.auto_select()
    game.roll()
    assert seen == [([5, 2, 3], [1, 1, 1], 1000, [])]


def test_an_action_carries_its_own_selection_and_is_played_once(game):
    game.selection = [0]
    revision = game._board["revision"]
    for _ in range(2):
        ask(game, "roll", selection=[0, 1, 2], revision=revision)
    ask(game, "select", selection=[0], revision=revision)
    ask(game, "new", revision=revision)
    assert (game.turn_points, game.dice, game.selection) == (1000, [5, 2, 3], [])


def test_two_equal_throws_are_two_revisions():
    game = prepared([1] * 6, [1] * 6)
    game.roll()
    revision = game._board["revision"]
    ask(game, "roll", selection=[0, 1, 2, 3, 4, 5])
    assert (game._board["revision"], game.selection) == (revision + 1, [])


@pytest.mark.parametrize(
    "message",
    [
        {"type": "roll"}, {"type": "roll", "selection": [3]}, {"type": "bank", "selection": [0]},
        {"type": "bank", "selection": "012"}, {"type": "roll", "selection": [0, 0, 0]}, {"type": ["roll"]},
        {"type": "roll", "selection": [0], "revision": None}, {"type": "select", "selection": [[0]]},
        {"type": "set", "name": "records", "value": "elsewhere.json"}, {"type": "set", "name": "mode", "value": 3},
        {"type": "set", "name": ["mode"], "value": "quick"}, {"type": "set", "name": "player", "value": "Ben"},
        {"type": "hello", "daily": "1"}, {"type": "nonsense"},
    ],
)  # fmt: skip
def test_a_bad_message_changes_nothing(game, message):
    before = snapshot(game)
    ask(game, **{"kind": message["type"]} | message)
    assert snapshot(game) == before


@pytest.mark.parametrize("message", [None, "roll", [], {}, {"type": "roll", "view": 3, "id": "x"}])
def test_a_shapeless_message_is_ignored(game, message):
    before = snapshot(game)
    game._handle_custom_msg(message, [])
    assert (snapshot(game), game._replies) == (before, {})


@pytest.mark.parametrize(
    "write",
    [
        {"dice": [1] * 6},
        {"scores": {"You": 9950}},
        {"selection": [3]},
        {"finished": True},
        {"mode": "x"},
        {"_board": {}},
        {"hints": False},
    ],
)
def test_a_bad_write_from_the_browser_is_answered_with_the_truth(game, write):
    before, truth, sent = snapshot(game), game.get_state(list(write)), []
    game._send = lambda message, buffers=None: sent.append(message["state"])
    game.set_state(write)
    assert (snapshot(game), sent) == (before, [truth])


def test_the_browser_may_write_the_selection_and_the_options(game):
    game.set_state({"selection": [0, 1]})
    assert game.selection == [0, 1]
    game.set_state({"mode": "daily"})
    assert list(game.scores) == ["You"]


def test_an_echo_from_the_browser_does_not_unseat_a_bot():
    game = prepared(opponents=[banks_at(300)])
    game.set_state(game.get_state())
    assert list(game.scores) == ["You", "Bot"]


def test_python_cannot_write_the_state(game):
    with pytest.raises(traitlets.TraitError):
        game.dice = [1] * 6


def test_an_error_in_the_kernel_is_reported_and_the_game_survives(game, monkeypatch):
    before = snapshot(game)
    with monkeypatch.context() as patch:
        patch.setattr(Game, "play_computers", lambda _: 1 / 0)
        assert "ZeroDivisionError" in ask(game, "bank", selection=[0, 1, 2])["error"]
    assert snapshot(game) == before
    ask(game, "roll", selection=[0, 1, 2])
    assert game.turn_points == 1000


def test_a_link_is_followed_once():
    game = prepared()
    ask(game, "hello", daily="1")
    assert game.mode == "daily"
    game.mode = "quick"
    ask(game, "hello", daily="1")
    assert game.mode == "quick"
    ask(game := prepared(), "hello", seed="Period 3")
    assert (game.mode, game.seed) == ("daily", "Period 3")
    assert "ambiguous" in ask(prepared(), "hello", seed="03/04/2026")["error"]


def test_frames_show_a_score_only_when_it_is_banked():
    game = prepared(THOUSAND, [4, 4, 4, 2, 3, 6], FARKLE, opponents=2)
    take_turn(game)
    assert [(frame["kind"], frame["scores"]) for frame in game._board["frames"]] == [
        ("bank", (1000, 0, 0)),
        ("throw", (1000, 0, 0)),
        ("pick", (1000, 0, 0)),
        ("bank", (1000, 400, 0)),
        ("farkle", (1000, 400, 0)),
        ("rest", (1000, 400, 0)),
    ]


def test_the_rules_panel_follows_house_rules():
    rules = fk.Rules(
        target=3000, opening_minimum=500, last_round=False, multiples="double", straight=0, two_triplets=2500
    )
    board = prepared(rules=rules)._setup
    points = {row["name"]: row["points"] for row in board["scoring"]}
    assert (points["Five of a kind"], points["Two triplets"], "Straight" in points) == ("4 × triple", "2,500", False)
    assert board["howToPlay"][-2:] == [
        "Your first bank must be 500 or more.",
        "The first to bank a total of 3,000 wins.",
    ]


def test_a_solve_begun_by_a_click_reports_its_progress():
    game, sent = prepared(rules=fk.Rules(target=950)), []
    game.send = sent.append
    ask(game, "set", name="coach", value=True)
    assert sent[-1] == {"progress": 100, "label": "Solving these rules"}
