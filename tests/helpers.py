"""Shorthand for driving games in tests."""

from pathlib import Path

import farkle_widget as fk
from farkle_widget.widget.frames import positions

PROJECT = Path(__file__).parent.parent

FARKLE = [2, 2, 3, 3, 4, 6]
FIFTY = [5, 2, 3, 3, 4, 6]
THREE_HUNDRED = [3, 3, 3, 2, 4, 6]
THOUSAND = [1, 1, 1, 2, 3, 4]
STRAIGHT = [1, 2, 3, 4, 5, 6]
THREE_THOUSAND = [6] * 6

BUSCHE_NELLER = fk.Rules(
    opening_minimum=0, last_round=False, multiples=None, straight=0, three_pairs=0, four_and_pair=0
)
HOUSES = [
    fk.Rules(),
    BUSCHE_NELLER,
    fk.Rules(multiples="add", three_ones=300, two_triplets=2500, opening_minimum=500),
    fk.Rules(multiples="double", three_pairs=750, four_and_pair=0, straight=3000),
    fk.Rules(four_and_pair=1000, three_ones=0, last_round=False),
]


def prepared(*rolls, **options):
    return fk.FarkleWidget(rolls=rolls, **{"records": None} | options)


def two_people(*rolls, **options):
    return prepared(*rolls, player="Ana", opponents=[fk.Human("Ben")], **options)


def keep(game, *faces):
    game.selection = positions(tuple(game.dice), faces)


def take_turn(game):
    """Throws once and banks the most that it can."""
    game.roll()
    if game.dice:
        game.auto_select()
        game.bank()


def play_out(game, line=300):
    while not game.finished:
        if game.dice:
            game.auto_select()
        points = game.turn_points + fk.score([game.dice[index] for index in game.selection])
        game.bank() if points >= line else game.roll()
    return game


def play_best(game):
    """Follows the hints to the end."""
    game.coach = True
    while not game.finished:
        action = ask(game, "hint")["data"]["action"] if game.dice else "roll"
        getattr(game, action)()
    return game


def ask(widget, kind, **details):
    """Sends what the browser would, and returns the reply."""
    revision = getattr(widget, "_board", {}).get("revision")
    widget._handle_custom_msg({"view": "test", "id": 1, "type": kind, "revision": revision} | details, [])
    return widget._replies["test"]


def snapshot(game):
    names = ("dice", "selection", "tray", "turn_points", "scores", "finished", "winner", "mode", "_board")
    return repr([getattr(game, name) for name in names])


def banks_at(line):
    return lambda turn: "bank" if turn.points >= line else "roll"
