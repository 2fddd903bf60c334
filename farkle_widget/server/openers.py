"""What each command puts in front of a page."""

from functools import partial
from pathlib import Path

from ..rooms import messages as ask
from ..rooms.choices import return_to
from ..rooms.desk import Desk
from ..rooms.live import LiveRoom
from ..rooms.messages import Access
from ..rooms.room import Room
from ..rooms.screen import Door, Screen, Visitor, WholeView
from ..rooms.table import UNSHARED, SharedTable
from .results import through_the_desk


def own_board(records: Path, _: Access, game: str) -> tuple[Screen, Door]:
    room = Room({"records": records})
    with room.changing():
        room.party = UNSHARED
    return room, returning_to(game, room, room.handle)


def class_page(records: Path, access: Access, game: str) -> tuple[Screen, Door]:
    room = Room({"records": records, "hints": False}, many_players=True)
    return room, returning_to(game, room, partial(through_the_desk, Desk(room, None, access)))


def hosts_board(table: SharedTable, *_: object) -> tuple[Screen, Door]:
    return WholeView(table.room), table.handle


def live_page(room: LiveRoom, access: Access, _: str) -> tuple[Screen, Door]:
    return (WholeView(room), room.handle) if access == "teacher" else room.admit_student()


def returning_to(game: str, room: Room, inner: Door) -> Door:
    """Once the page has said who it is, it gets back the game that it was showing."""

    def door(visitor: Visitor, request: ask.Request) -> ask.Answer:
        first, answer = not room.greeted, inner(visitor, request)
        if first and room.greeted and game:
            with room.changing():
                return_to(room, game)
        return answer

    return door
