"""One game on several devices: who holds which seat, and what a guest may see and do."""

import secrets
from contextlib import suppress
from typing import Any

from ..play.computers import computer
from ..records.format import name_key
from ..records.notes import keep_note, read_note
from ..records.players import check_browser
from . import messages as ask
from .choices import return_to, seat_player
from .frames import shown_names
from .guide import guided_turn
from .options import READERS
from .room import Room
from .screen import Door, Screen, Visitor, Window

STAND_IN = "a computer"  # as a seat's holder. No browser has a space in its id.
FOR_GUESTS = ("_table", "_play", "_log", "selection", "coach", "hints", "require_minimum", "title")
UNSHARED = ask.Party(isHost=True, seats=[], mine=[], invitation="", canDraw=False, waiting=False, greeted=True)


class SharedTable:
    """Stands in front of a room while it is shared. `note` names the file in which it outlives a restart."""

    def __init__(self, room: Room, note: str) -> None:
        self.room, self._note, self._kept = room, note, read_note(room.saver.store, note)
        self._holders: dict[int, str] = {}  # by seat: a guest's browser, or STAND_IN
        self._people: dict[int, str] = {}  # by seat
        self._invitation = ""
        with room.changing():
            self._take_up(self._kept)
            room.before_saving = self._seat_everyone

    def handle(self, visitor: Visitor, request: ask.Request) -> ask.Answer:
        """The host's door."""
        if not isinstance(request, ask.FreeSeat | ask.HandToComputer | ask.Draw):
            return self.room.handle(visitor, request)
        with self.room.changing():
            match request:
                case ask.FreeSeat(seat):
                    self._holders.pop(seat, None)
                case ask.HandToComputer(seat) if seat and seat in self._people:
                    self._holders[seat] = STAND_IN
                case ask.Draw() if self._can_draw:
                    self.room.let_start(secrets.choice([seat for seat in self._people if not self._stands_in(seat)]))
        return None

    def admit_guest(self) -> tuple[Screen, Door]:
        browser = ""
        window = Window(self.room, lambda: self._as_a_guest_sees_it(browser))

        def door(visitor: Visitor, request: ask.Request) -> ask.Answer:
            nonlocal browser
            match request:
                case ask.Hello():
                    browser = browser or check_browser(request.browser)
                case ask.TakeSeat(seat) if browser:
                    self._move_guest(browser, seat)
                case ask.ForSeat() | ask.GetReview(None) if not self.room.offered:
                    return self.room.handle(Visitor(visitor.view, self._seats_of(browser)), request)
                case ask.GetGuide():
                    return guided_turn()
                case ask.Refresh() | ask.Goodbye():
                    pass
                case _:
                    raise ValueError("Only the host can do that.")
            window.refresh()
            return None

        return window, door

    def invite(self, invitation: str) -> None:
        with self.room.changing():
            self._invitation = invitation

    def close(self) -> None:
        """Every seat goes back to the host's screen."""
        with self.room.changing():
            self._holders.clear()
            self._seat_everyone()
            self.room.before_saving, self.room.party = lambda: None, None
            keep_note(self.room.saver.store, self._note, None)

    def _take_up(self, kept: dict[str, Any]) -> None:
        room, coach = self.room, self.room.wishes.cell.get("coach", kept.get("coach") is True)
        room.play_on(room.wishes.choosing({"coach": coach}))  # and not the host's own remembered switch
        with suppress(ValueError, LookupError, TypeError):  # It is only a convenience: the game itself is saved.
            if kept["seats"] and not room.game.transcript.started:
                named = {} if "player" in room.locked else {"player": READERS["player"](kept["player"])}
                seat_player(room, room.wishes.choosing(named))
                return_to(room, kept["game"])
            self._people = {int(seat): str(name) for seat, name, _ in kept["seats"]}
            self._holders = {int(seat): str(holder) for seat, _, holder in kept["seats"]}

    def _move_guest(self, browser: str, seat: int | None) -> None:
        with self.room.changing():
            if seat is not None and (seat not in self._people or self._holders.get(seat, browser) != browser):
                raise ValueError("That seat has been taken. If it is yours, ask the host to free it.")
            self._holders = {other: holder for other, holder in self._holders.items() if holder != browser}
            self._holders |= {} if seat is None else {seat: browser}

    def _seat_everyone(self) -> None:
        """After each change. A holder follows their name to another seat, and stays put through a change of name."""
        room, game = self.room, self.room.game
        people = {seat: name for seat, name in enumerate(shown_names(game)) if game.seats[seat].kind == "human"}
        if people != self._people:
            places, before = {name_key(name): seat for seat, name in people.items()}, self._people
            renamed = {seat for seat in people if name_key(people[seat]) not in map(name_key, before.values())}
            moves = {
                seat: places.get(name_key(name), seat if seat in renamed else None) for seat, name in before.items()
            }
            self._holders = {
                new: self._holders[old] for old, new in moves.items() if old in self._holders and new is not None
            }
            self._people = people
        room.held = {seat: name for seat, name in people.items() if seat in self._holders}
        game.bots = {seat: bot for seat, bot in game.bots.items() if seat not in people}
        game.bots |= {seat: computer("medium") for seat in people if self._stands_in(seat)}
        if self._stands_in(game.state.seat) and not (game.finished or room.offered):
            room.selection = ()
            game.play_computers()
        room.party = self._party(None)
        self._remember()

    def _remember(self) -> None:
        room, seats = self.room, [[seat, self._people[seat], holder] for seat, holder in self._holders.items()]
        now = {"game": room.saved.id, "player": room.options.player, "coach": room.options.coach, "seats": seats}
        if now != self._kept:
            keep_note(room.saver.store, self._note, now)
            self._kept = now

    def _stands_in(self, seat: int) -> bool:
        return self._holders.get(seat) == STAND_IN

    def _seats_of(self, browser: str) -> frozenset[int]:
        return frozenset(seat for seat, holder in self._holders.items() if holder == browser)

    @property
    def _can_draw(self) -> bool:
        room, starters = self.room, [seat for seat in self._people if not self._stands_in(seat)]
        return len(starters) > 1 and not (room.game.transcript.started or room.offered or room.setup.position)

    def _party(self, browser: str | None) -> ask.Party:
        """As the host sees it, or the guest with this browser."""

        def holder(seat: int) -> ask.Holder:
            return "host" if seat not in self._holders else "computer" if self._stands_in(seat) else "guest"

        is_host, waiting = browser is None, bool(self.room.offered)
        mine = self._people.keys() - self._holders.keys() if browser is None else self._seats_of(browser)
        return ask.Party(
            isHost=is_host,
            seats=[ask.Place(seat=seat, name=name, holder=holder(seat)) for seat, name in self._people.items()],
            mine=sorted(mine),
            invitation=self._invitation if is_host else "",
            canDraw=is_host and self._can_draw,
            waiting=waiting,
            greeted=browser != "",
        )

    def _as_a_guest_sees_it(self, browser: str) -> dict[str, Any]:
        """Nothing of the host's records, saved games or files."""
        shown = {name: self.room.shown[name] for name in FOR_GUESTS}
        play, undoes = shown["_play"], self.room.seat_to_undo in self._seats_of(browser)
        result = play["result"] and play["result"] | {"daily": None, "note": ""}
        return shown | {
            "_play": play | {"offer": None, "result": result, "awaited": False, "canUndo": play["canUndo"] and undoes},
            "compact": False,
            "_table": shown["_table"] | {"locked": list(READERS), "newcomer": True, "mayOfferGuide": False},
            "_party": self._party(browser),
        }
