"""A family game, set up on the board and played with real dice."""

from playwright.sync_api import expect

import farkle_widget as fk

PHONE = {"width": 360, "height": 640}


def test_from_set_up_to_the_end_without_python(show):
    board = show(fk.FarkleWidget(), **PHONE)
    form = board.root
    board.press("Set-up")
    expect(form.get_by_label("Zilch")).to_be_hidden()
    form.get_by_text("More players").click()
    for seat, name in (3, "Ben"), (4, "Cy"):
        board.press("Add a person")
        expect(form.get_by_label(f"Seat {seat}: name")).to_be_focused()
        board.page.keyboard.type(f"{name}\n")
        expect(board.find(".fk-name").last).to_have_text(name)
    board.press("Remove seat 2")
    form.get_by_label("Tavern").click()
    expect(board.find(".fk-rule-book")).to_contain_text("Kingdom Come")
    form.get_by_label("Custom").click()
    form.get_by_label("Target").fill("1,234")
    board.press("Use these rules")
    expect(board.notice).to_contain_text("“Target” must be a multiple of 50")
    form.get_by_label("Target").fill("1,000")
    board.press("Use these rules")
    expect(board.find(".fk-chip")).to_contain_text("to 1,000")
    form.get_by_role("checkbox", name="Real dice").click()
    expect(board.find(".fk-chip")).to_contain_text("real dice")

    board = show(widget := fk.FarkleWidget(), **PHONE)
    expect(board.find(".fk-name")).to_have_text(["Player 1", "Ben", "Cy"])
    board.roll.click()
    board.root.get_by_role("button", name="Threw a 2").dblclick()
    board.page.keyboard.type("334")
    board.page.keyboard.press("Backspace")
    board.page.keyboard.type("46")
    expect(board.message).to_contain_text("Ben's turn")
    board.press("Undo")
    expect(board.message).to_have_text("Undone. Player 1's turn.")
    for keys in "r123452", "ar", "1":
        board.page.keyboard.type(keys)
        board.settle()
    expect(board.dice).to_have_count(1)
    board.auto.click()
    board.bank.click()
    expect(board.totals).to_have_text(["600", "0", "0"])
    assert widget.real_dice
