"""The site that `farkle site` builds, under a path of its own as on GitHub Pages, and with no network."""

import json
import sys

import pytest
from helpers import class_codes
from lite import board_frame, serve_files, small_pyodide
from player import Board
from playwright.sync_api import expect
from servers import APP, command, in_kernel, wait_until_idle

from farkle_widget import cli

pytestmark = [pytest.mark.long, pytest.mark.skipif(sys.version_info < (3, 11), reason="JupyterLite needs Python 3.11")]


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("web")
    cli.main(["site", str(folder / "farkle"), "--pyodide", str(small_pyodide())])
    with serve_files(folder) as address:
        yield f"{address}/farkle/"


@pytest.fixture
def visit(new_page, site):
    own, elsewhere = (site.removesuffix("farkle/"), "blob:"), []

    def make(query="", **options):
        page = new_page(**options)
        page.set_default_timeout(120_000)
        page.on("request", lambda request: request.url.startswith(own) or elsewhere.append(request.url))
        page.goto(site + query)
        return page

    yield make
    assert elsewhere == []


def test_a_class_with_no_server(visit):
    student = visit("?seed=Period+3", permissions=["clipboard-read", "clipboard-write"])
    board_frame(student).get_by_label("Your name").fill("Zoë")
    student.keyboard.press("Enter")
    (before := Board(board_frame(student))).play_turns(1)
    position = before.position()
    student.reload()
    board = Board(board_frame(student))
    board.wait()
    assert board.position() == position
    board.play_to_the_end()
    expect(board.result).to_contain_text("first try")
    board.press("Copy code")
    code = student.evaluate("navigator.clipboard.readText()")
    board.press("Records")
    expect(board.find(".fk-sheet")).to_contain_text(f"{board.scores()[0]:,} points")
    expect(board.notice).to_be_hidden()

    teacher = visit()
    teacher.get_by_label("The class's seed").fill("period 3")
    teacher.get_by_role("button", name="Projector").click()
    projector = board_frame(teacher)
    expect(projector.locator("[data-part=link]")).to_contain_text("/farkle/?seed=period+3")
    projector.get_by_role("button", name="Hand in codes").click()
    projector.get_by_label("Paste anything").fill(f"mine is {code}, and {class_codes('period 3', ['Ben'])[0]}")
    projector.get_by_role("button", name="Add").click()
    expect(projector.locator(".fk-hand-in")).to_contain_text("2 added.")
    teacher.reload()
    expect(board_frame(teacher).locator(".fk-leaders")).to_contain_text(f"Zoë{board.scores()[0]:,}")


def test_a_browser_that_keeps_nothing_plays_the_daily_and_is_told_so(visit):
    page = visit()
    page.add_init_script("delete Navigator.prototype.serviceWorker")  # as on a site without https
    expect(page.get_by_role("link", name="Play", exact=True)).to_have_attribute("href", "?play=1")
    page.get_by_role("link", name="Today's Daily").click()
    board = Board(board_frame(page))
    expect(board.root).to_contain_text("Turn 1 of 10")
    expect(board.notice).to_contain_text("A reload will lose this game")


CONTEST = """
def endless(turn):
    while True:
        try:
            pass
        except:
            pass
contest = fk.tournament({"Mine": entry, "Endless": endless, "Medium": "medium"})
print(list(contest.errors), round(contest.grid["Mine"]["Medium"], 3), contest.leaderboard["Mine"].exact)
"""


def test_a_lesson_with_bots_and_self_checks(visit, site):
    page = visit()
    settings = page.request.get(f"{site}jupyter-lite.json").json()
    settings["jupyter-config-data"]["exposeAppInBrowser"] = True
    page.context.route(f"{site}jupyter-lite.json", lambda route: route.fulfill(body=json.dumps(settings)))
    page.get_by_role("link", name="The bot contest").click()
    page.wait_for_function(APP)
    wait_until_idle(page)
    for _ in range(7):  # as far as the game against the student's bot; the next cell draws with Matplotlib
        command(page, "notebook:run-cell-and-select-next")
    board = Board(page)
    while board.wait() == "move" and not board.scores()[1]:  # until the bot has banked
        if board.dice.count():
            board.auto.click()
        board.roll.click()
    expect(board.notice).to_be_hidden()
    assert in_kernel(page, "print(lessons.check('5c', 0.4), lessons.check('5b', 0).right)").endswith("0.3998. False")
    in_kernel(page, "entry = lambda turn: 'bank' if turn.points >= 300 else 'roll'")
    assert in_kernel(page, CONTEST).endswith("['Endless'] 0.368 True")
