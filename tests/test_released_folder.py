"""A folder that release 1.1 wrote, and what that release read from it. Never edit either: every version must agree."""

import json
import shutil
from dataclasses import asdict

import pytest
from helpers import PROJECT, ask, class_page, opened, play_out

import farkle_widget as fk

FOLDER = PROJECT / "tests" / "fixtures" / "folder_format_1"
THEN = json.loads((FOLDER / "as_it_was_read.json").read_bytes())


@pytest.fixture(autouse=True, params=["as it was left", "after a save"])
def folder(request, tmp_path):
    shutil.copytree(FOLDER, tmp_path, dirs_exist_ok=True)
    if request.param == "after a save":
        play_out(fk.FarkleWidget("daily", seed="another", player="Newcomer"))


def test_each_players_records_history_and_open_game():
    for name, then in THEN["players"].items():
        board = fk.FarkleWidget(player=name)
        assert asdict(fk.load_records(player=name)) == then["records"]
        assert [game.code for game in fk.history(player=name)] == then["history"]
        assert (board.code if board.resume() else None, board._notice) == (then["resumes"], "")


def test_the_leaderboard_with_a_handed_in_code_and_without_the_name_that_was_removed():
    results = fk.class_results("period 3")
    assert results.to_csv().splitlines() == THEN["leaderboard"]
    assert results.decisions()["player"].value_counts().to_dict() == THEN["decisions"]


def test_the_set_up_the_practice_and_who_uses_a_name():
    ben = opened(player="Ben")
    assert (ben._table["title"], list(ben.scores)) == ("Classic to 10,000 · Zilch", ["Ben", "Cy", "Nova"])
    drill = ask(ben, "GetDrill")["data"]
    assert [drill["source"], list(drill["retry"]["frame"]["dice"])] == THEN["drill"]
    assert ask(class_page(), "SetName", name="Cy", browser="d" * 16, sure=False)["data"] == {"taken": True}


def test_an_open_game_is_played_to_its_end_and_counts_once():
    (board := fk.FarkleWidget(player="Cy")).resume()
    score = play_out(board).scores["Cy"]
    result = fk.load_records(player="Cy").seeds["period 3"]
    assert (result["starts"], result["first"], len(fk.history(player="Cy"))) == (1, score, 1)
