"""A live round."""

import csv
import json
import shutil
from pathlib import Path

import pytest
from helpers import FARKLE, FIFTY, PROJECT, STRAIGHT, THOUSAND, THREE_HUNDRED, Phone, ask
from scripted_page import ScriptedPage

import farkle_widget as fk
from farkle_widget.rooms import live as live_rooms


def teacher(live, kind, **details):
    return ask(live, kind, throw=live._live["throw"], **details)["error"]


def restarted(**options):
    live_rooms._open_rooms.clear()
    return fk.LiveRound(**options)


def test_banking_staying_and_a_farkle():
    live = fk.LiveRound(turns=2, rolls=[THREE_HUNDRED, [1, 2, 3], [2, 3], FIFTY])
    ana, ben, cy = phones = [Phone(live, name) for name in ("Ana", "Ben", "Cy")]
    live.throw()
    ana.choose("stay"), ana.choose("bank"), ben.choose("stay")
    assert (live._live["chosen"], live._live["inTurn"], live.scores["Ana"]) == (2, 3, 0)
    assert "bank" not in json.dumps(cy.window.shown["_live"]["student"])
    live.throw()
    assert [live._roster["split"][part] for part in ("stake", "diceLeft", "banked", "stayed")] == [300, 3, 1, 2]
    with pytest.raises(ValueError, match="not in this turn"):
        ana.choose("stay")
    ben.choose("bank")
    live.throw()
    assert [phone["news"] for phone in phones] == [
        "You banked 300.",
        "You banked 400.",
        "Farkle! You stayed, and lose 400.",
    ]
    live.throw()
    for phone in phones:
        phone.choose("bank")  # There is no opening minimum.
    live.throw()  # It throws nothing, since there is no next turn.
    assert (live.finished, live.scores, len(live._room.round.throws)) == (True, {"Ben": 450, "Ana": 350, "Cy": 50}, 4)
    assert live.results().pacers == {"Best play": 450, "Bank at 300": 350}
    with pytest.raises(fk.IllegalMove, match="over"):
        live.throw()


def test_when_nobody_stays_the_throw_opens_the_next_turn_and_ties_share_a_rank():
    live = fk.LiveRound(rolls=[THOUSAND, STRAIGHT, FARKLE])
    phones = [Phone(live, name) for name in ("Ana", "Ben")]
    live.throw()
    late = Phone(live, "Cy")
    assert (late["mayChoose"], late["news"]) == (False, "You join at the next turn.")
    for phone in phones:
        phone.choose("bank")
    live.throw()
    assert [live._live[part] for part in ("turn", "stake", "hotDice", "diceDue", "inTurn")] == [2, 1500, True, 6, 3]
    assert [phone["standing"][-11:] for phone in (*phones, late)] == ["rank 1 of 3"] * 2 + ["rank 3 of 3"]
    assert [phones[0]["news"], late["news"]] == ["Last turn you banked 1,000.", ""]


def test_a_choice_that_crosses_the_throw_is_refused_and_says_so():
    live = fk.LiveRound(rolls=[THOUSAND, [5, 2, 3], [1, 2]])
    ana = Phone(live, "Ana")
    live.throw()
    seen = live._live["throw"]
    live.throw()
    ana.choose("bank", seen)
    assert (ana["choice"], ana["late"]) == (None, "Too late: that Bank was not counted.")
    assert ask(live, "ThrowDice", throw=seen)["error"] is None  # nor does the teacher's double press throw twice
    assert (live._live["dice"], live.scores) == ((5, 2, 3), {"Ana": 0})
    live.throw()
    assert ana["late"] == ""


def test_names():
    live = fk.LiveRound(seed="a")
    ana, other = Phone(live, "Ana"), Phone(live, "ana\u200b ")
    assert (other.taken, other.give("Ana B"), list(live.scores)) == (True, False, ["Ana", "Ana B"])
    assert Phone(live, browser=ana.browser)["name"] == "Ana"  # a reload
    tablet = Phone(live)
    tablet.give("ANA", sure=True)
    assert (tablet["name"], ana["name"]) == ("Ana", None)
    for kind, details in (
        ("ThrowDice", {"throw": live._live["throw"]}),
        ("RemoveStudent", {"student": 0}),
        ("NewGame", {}),
    ):
        with pytest.raises(ValueError, match="Only the teacher"):
            other.ask(kind, **details)
    ask(live, "RemoveStudent", student=1)
    assert (list(live.scores), other["name"], "removed" in other["news"]) == (["Ana"], None, True)


def test_with_no_devices_a_turn_goes_on_until_the_teacher_ends_it():
    live = fk.LiveRound(turns=1, rolls=[THOUSAND, [5, 2, 3]])
    live.throw(), live.throw()
    assert (live._live["turn"], live._live["stake"]) == (1, 1050)
    live.end_turn()
    assert (live.finished, len(live.results()), live.results().pacers["Bank at 300"]) == (True, 0, 1000)


def test_the_teacher_changes_the_keep_and_types_real_dice():
    live = fk.LiveRound(real_dice=True)
    ana = Phone(live, "Ana")
    live.throw([1, 5, 5, 2, 3, 4])
    assert "cannot be kept" in teacher(live, "KeepDice", selection=[3])
    teacher(live, "KeepDice", selection=[0])
    assert (ana.window.shown["_live"]["stake"], live._live["diceDue"]) == (100, 5)
    ana.choose("bank")
    with pytest.raises(fk.IllegalMove, match="6 dice are due"):
        live.throw([1, 2, 3, 4, 4])
    ana.choose("stay")  # The refused throw settled nothing.
    with pytest.raises(fk.IllegalMove, match="throw 5"):
        live.throw()
    teacher(live, "Settle", endTurn=False)
    assert (live._live["stage"], ana["mayChoose"]) == ("rolling", False)


def test_house_rules_are_the_engines():
    live = fk.LiveRound(turns=3, rules="zilch", rolls=[FIFTY, [2, 3, 3, 4, 6]] * 3)
    ana = Phone(live, "Ana")
    live.throw()
    with pytest.raises(ValueError, match="do not allow"):
        ana.choose("bank")
    while not live.finished:
        live.throw()
    assert live.scores == {"Ana": -500}


def test_a_seed_deals_the_dice_of_a_class_game():
    (live := fk.LiveRound(seed="period 3")).throw()
    (game := fk.Game("daily", seed="period 3")).roll()
    assert list(live._live["dice"]) == game.dice


def test_results_have_a_row_for_each_choice_and_the_coachs_values():
    live = fk.LiveRound(turns=1, rolls=[[2, 5, 2, 3, 5, 2], [4]])
    Phone(live, "Ana"), (ben := Phone(live, "=Ben"))
    live.throw()
    assert [figure["value"] for figure in live._roster["odds"]] == ["66.7%", "300", "303 ★"]
    ben.choose("bank")
    live.throw()
    rows = live.results().to_dataframe()
    rolled = next(move.value for move in fk.advise([2, 5, 2, 3, 5, 2]) if move[:2] == ((2, 2, 2, 5, 5), "roll"))
    assert rows[["player", "stake", "dice_left", "choice", "answered", "best_choice"]].values.tolist() == [
        ["Ana", 300, 1, "stay", False, "stay"],
        ["=Ben", 300, 1, "bank", True, "stay"],
    ]
    assert list(rows.loss) == [0, pytest.approx(rolled - 300)]
    assert [row["player"] for row in csv.DictReader(ask(live, "GetCsv", of="decisions")["data"].splitlines())] == [
        "Ana",
        "'=Ben",
    ]
    assert "50% of 2" in live._roster["report"]
    assert f"luck −{fk.solve_turn().expected_points:.0f}" in live._roster["report"]


def test_a_round_outlives_a_restart_and_so_do_its_results():
    live = fk.LiveRound(turns=1, rolls=[THOUSAND])
    ana = Phone(live, "Ana")
    live.throw()
    ana.choose("bank")
    assert fk.LiveRound(turns=1, rolls=[THOUSAND])._room is live._room  # The cell is run again.
    again = restarted(turns=1, rolls=[THOUSAND])
    assert (again._live, Phone(again, browser=ana.browser)["choice"]) == (live._live, "bank")
    assert restarted(turns=2, rolls=[THOUSAND]).scores == {}
    again.throw()
    fresh = restarted(turns=1, rolls=[THOUSAND])
    assert (fresh.finished, fresh.scores, fresh.results().to_csv()) == (False, {}, again.results().to_csv())
    ask(fresh, "Resume")
    assert (fresh.finished, fresh.scores) == (True, {"Ana": 1000})
    ask(fresh, "NewGame")
    assert (fresh.scores, len(fresh.results())) == ({}, 0)


def test_a_round_of_format_1_opens_whole_and_a_damaged_one_is_named():
    shutil.copytree(PROJECT / "tests" / "fixtures" / "live_format_1", folder := Path("farkle_records_games/live"))
    (folder / "2030-01-01-000000-00000000.json").write_text('{"version": 1, "setup"')
    live = fk.LiveRound(turns=2, seed="pinned")
    assert "2030-01-01-000000-00000000.json is left out" in live._notice
    assert (live.results().scores, len(live.results())) == ({"Zoë": 500, "Ana": 350, "李明": 250}, 8)


async def test_students_join_through_the_server_while_python_is_busy():
    live = fk.LiveRound(rolls=[THOUSAND, FARKLE])
    invitation = live.share(address="127.0.0.1")
    try:
        ana = await ScriptedPage(invitation.link).join("Ana")
        live.throw()
        await ana.until(lambda state: state["_live"]["stake"] == 1000)
        await ana.choose("bank")
        assert (await ana.ask("ThrowDice", throw=live._live["throw"]))["error"] == "Only the teacher can do that."
        live.throw()
        assert (live.scores, ana.state.keys()) == ({"Ana": 1000}, {"_live", "_replies"})
    finally:
        invitation.close()
    assert live._roster["invitation"] == ""


@pytest.mark.parametrize(
    "options", [{"turns": 0}, {"turns": 21}, {"rules": "zilk"}, {"real_dice": True, "rolls": [FIFTY]}]
)
def test_a_bad_option_is_named(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        fk.LiveRound(**options)
