"""What our widgets share: every request from the browser is checked, and answered."""

import threading
from contextlib import suppress
from typing import Any, ClassVar

import anywidget
import traitlets

from .. import progress
from ..display.markup import STATIC

Json = dict[str, Any]

MOST_VIEWS = 16
HOST_TRAITS = ("_view_count", "_dom_classes", "layout", "tabbable", "tooltip")


class AnsweringWidget(anywidget.AnyWidget):
    """Replies travel in a trait, not a message, so that they cannot overtake the state that they describe."""

    _css = STATIC / "widget.css"
    _replies = traitlets.Dict().tag(sync=True)  # {view: the last request answered, with any error or data}
    _browser_may_write: ClassVar[tuple[str, ...]] = ()

    def __init__(self, **traits: object) -> None:
        self._turnstile = threading.RLock()  # With kernel subshells, a click and a cell can arrive together.
        super().__init__(**traits)
        self.on_msg(self._on_message)

    def _answer(self, request: Json) -> Json | None:
        raise NotImplementedError

    def _after_answering(self) -> None:
        """For slow work that the browser need not wait for."""

    def _write_from_browser(self, name: object, value: object) -> None:
        if not isinstance(name, str) or name not in self._browser_may_write:
            raise ValueError("That cannot be changed from the board.")
        setattr(self, name, value)

    def _on_message(self, _: object, request: object, __: object) -> None:
        if not (isinstance(request, dict) and isinstance(request.get("view"), str) and type(request.get("id")) is int):
            return
        reply: Json = {"id": request["id"]}
        listening = progress.listener.set(lambda label, percent: self.send({"progress": percent, "label": label}))
        with self._turnstile:
            with self.hold_sync():
                try:
                    reply["data"] = self._answer(request)
                except ValueError as error:
                    reply["error"] = str(error)
                except (Exception, KeyboardInterrupt) as error:  # Most hosts show a handler's exception nowhere.
                    reply["error"] = f"Python stopped with {error!r}. The game is safe."
                finally:
                    progress.listener.reset(listening)
                others = [(view, {"id": old["id"]}) for view, old in self._replies.items() if view != request["view"]]
                self._replies = dict([*others[-MOST_VIEWS:], (request["view"], reply)])
            self._after_answering()

    def set_state(self, sync_data: Json) -> None:
        """The browser can write any synced trait, read-only or not. Take what is allowed and send back the truth."""
        ours = [name for name in sync_data if name in self.keys and name not in HOST_TRAITS]
        with self._turnstile:
            for name in ours:
                with suppress(ValueError):
                    self._write_from_browser(name, sync_data[name])
            if ours:
                self.send_state(ours)
        if theirs := {name: sync_data[name] for name in HOST_TRAITS if name in sync_data}:
            super().set_state(theirs)
