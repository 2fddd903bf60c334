"""`farkle play` and `farkle class`, installed from a wheel and run outside the checkout."""

import subprocess
import sys

import pytest
from helpers import PROJECT, class_codes, play_out
from player import Board
from playwright.sync_api import expect
from servers import serve

import farkle_widget as fk


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    offline = "--no-deps", "--no-build-isolation", "--no-index", "--quiet"
    subprocess.run([sys.executable, "-m", "pip", "install", *offline, "--target", folder, PROJECT], check=True)
    return folder


@pytest.fixture(autouse=True)
def from_the_wheel(installed, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(installed))
    yield
    assert list(installed.rglob("farkle_records*")) == []


def test_play_shows_no_code_and_saves_where_it_was_run(new_page, tmp_path):
    with serve("play", tmp_path) as (address, _):
        page = new_page()
        page.goto(f"{address}/?daily=1")
        (board := Board(page)).play_to_the_end()
        assert "import" not in page.inner_text("body")
        assert [game.scores for game in fk.history()] == [{"You": board.scores()[0]}]


def test_lesson_one_reaches_the_projector_by_every_road(new_page, tmp_path):
    (tmp_path / "maths").mkdir()
    with serve("class", tmp_path, "maths", "--seed", "lesson 1") as (address, _):
        (log,) = tmp_path.glob(".class-*/log")
        students, for_projector = (line.split()[1] for line in log.read_text().splitlines()[:2])
        projector, page = new_page(width=1920, height=1080), new_page()
        projector.goto(for_projector)
        expect(projector.locator("[data-part=link] b")).to_have_text(students, timeout=60_000)
        assert students.startswith(address)

        page.goto(students)
        page.get_by_label("Your name").fill("By link")
        page.keyboard.press("Enter")
        Board(page).play_to_the_end()
        play_out(fk.FarkleWidget("daily", seed="lesson 1", player="By notebook", records="maths/farkle_records.json"))
        projector.get_by_role("button", name="Hand in codes").click()
        codes = class_codes("lesson 1", [*(f"By code {number}" for number in range(27)), "by link"])
        projector.get_by_label("Paste anything").fill("\n".join(codes))
        projector.get_by_role("button", name="Add").click()
        projector.get_by_role("button", name="Another student").click()
        projector.get_by_role("button", name="Close").click()
        expect(projector.locator(".fk-leaders li")).to_have_count(30)

        throw, cost = projector.locator(".fk-split").first, projector.locator(".fk-answer").first
        expect(throw).to_be_hidden()
        projector.get_by_text("The throws that split the class").click()
        expect(throw).to_be_visible()
        expect(cost).to_be_hidden()
        throw.get_by_text("Show the best move").click()
        projector.get_by_role("button", name="Hide names").click()
        expect(projector.locator(".fk-parts")).not_to_contain_text("By ")
        expect(cost).to_be_visible()
        expect(throw).to_be_in_viewport(ratio=0.9)
        projector.reload()
        expect(projector.locator(".fk-leaders li")).to_have_count(30, timeout=60_000)
        expect(projector.locator(".fk-parts")).not_to_contain_text("By ")
