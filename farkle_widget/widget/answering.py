"""The conversation with the browser: every request is checked, carried out once, and answered."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import anywidget
import traitlets

from .. import progress
from ..reports.markup import STATIC
from .messages import Answer, Progress, Refresh, Reply, Request, Traits, read_request
from .visitors import under_voila

MOST_VIEWS = 16
HOST_TRAITS = ("_view_count", "_dom_classes", "layout", "tabbable", "tooltip")
SHOWN_TRAITS = list(Traits.__annotations__)


def bundled(name: str) -> str | Path:
    """Given a path, anywidget keeps every widget alive for good, so only live reloading gets one."""
    return STATIC / name if os.environ.get("ANYWIDGET_HMR") else (STATIC / name).read_text(encoding="utf-8")


class AnsweringWidget(anywidget.AnyWidget):
    """Replies travel in a trait, not a message, so that they cannot overtake the state that they describe."""

    _esm, _css = bundled("main.js"), bundled("widget.css")
    _replies = traitlets.Dict().tag(sync=True)
    _voila = traitlets.Bool().tag(sync=True)
    _answering = False

    def __init__(self, **traits: object) -> None:
        self._voila = under_voila()
        super().__init__(**traits)
        self.on_msg(self._on_message)

    def setup_instance(self, /, *arguments: Any, **keywords: Any) -> None:
        self._turnstile = threading.RLock()  # With kernel subshells, a click and a cell can arrive together.
        super().setup_instance(*arguments, **keywords)

    def _answer(self, view: str, request: Request) -> Answer:
        raise NotImplementedError

    def _after_answering(self) -> None:
        """For slow work that the browser need not wait for."""

    def _write_from_browser(self, name: str, value: object) -> None:
        raise NotImplementedError

    def _resend(self) -> None:
        self.send_state(SHOWN_TRAITS)

    def _on_message(self, _: object, message: object, __: object) -> None:
        match message:
            case {"view": str(view), "id": int(number), "type": kind, "details": details}:
                with self._turnstile, self._showing_progress():
                    # The browser repeats a request until it hears the answer, and it may be the answer that was lost.
                    if view in self._replies and number <= self._replies[view]["id"]:
                        self._resend()
                    else:
                        self._reply(view, number, kind, details)
                        self._after_answering()

    def _reply(self, view: str, number: int, kind: object, details: object) -> None:
        reply, self._answering = Reply(id=number, data=None, error=None), True
        with self.hold_sync():
            try:
                reply["data"] = self._answer(view, request := read_request(kind, details))
                if isinstance(request, Refresh):
                    self._resend()
            except ValueError as error:
                reply["error"] = str(error)
            except (Exception, KeyboardInterrupt) as error:  # Most hosts show a handler's exception nowhere.
                reply["error"] = f"Python stopped with {error!r}. The game is safe."
            self._answering = False
            others = [(other, old) for other, old in self._replies.items() if other != view]
            self._replies = dict([*others[-MOST_VIEWS:], (view, reply)])

    @contextmanager
    def _showing_progress(self) -> Iterator[None]:
        listening = progress.listener.set(lambda label, percent: self.send(Progress(label=label, percent=percent)))
        try:
            yield
        finally:
            progress.listener.reset(listening)

    def set_state(self, sync_data: dict[str, Any]) -> None:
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
