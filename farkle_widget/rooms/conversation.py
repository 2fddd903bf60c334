"""A browser's messages: each is checked, carried out once, and answered."""

from collections.abc import Callable
from contextlib import suppress

from ..records.saver import LeftBehind
from .messages import Answer, Refresh, Reply, Request, read_request
from .room import OutOfDate, Room, Visitor

MOST_VIEWS = 16

Door = Callable[[Visitor, Request], Answer]  # the room's own `handle`, or that of a desk in front of it


def receive(room: Room, door: Door, message: object) -> bool:
    """Says whether the browser may have missed something, and should be sent everything again.

    A reply is shown with the game, and is not a message of its own, so it cannot overtake what it describes.
    """
    match message:
        case {"view": str(view), "id": int(number), "type": kind, "details": details}:
            replies = room.shown["_replies"]
        case _:
            return False
    if view in replies and number <= replies[view]["id"]:  # A request is repeated until its answer is heard.
        return True
    reply, send_everything = Reply(id=number, data=None, error=None), False
    try:
        send_everything = isinstance(request := read_request(kind, details), Refresh)
        with suppress(LeftBehind):  # The board says so itself.
            reply["data"] = door(Visitor(view), request)
    except OutOfDate:
        send_everything = True
    except ValueError as error:
        reply["error"] = str(error)
    except (Exception, KeyboardInterrupt) as error:  # Most hosts show a handler's exception nowhere.
        reply["error"] = f"Python stopped with {error!r}. The game is safe."
    others = [(other, old) for other, old in replies.items() if other != view]
    room.show(_replies=dict([*others[-MOST_VIEWS:], (view, reply)]))
    return send_everything
