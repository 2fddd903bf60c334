"""Noticing when a bot changes anything that it can reach: a closure, a global, an attribute, a list."""

import builtins
import gc
import inspect
import operator
import pickle
import random
import sys
import sysconfig
from collections import deque
from collections.abc import Iterator
from functools import partial
from types import CellType, CodeType, FunctionType, MethodType, ModuleType, SimpleNamespace

import numpy as np

REMEMBERS = "is random or remembers earlier throws"
LOOKS_OUTSIDE = "can read the clock or a file"
SOURCES = {
    **dict.fromkeys(("random", "_random", "numpy.random", "secrets", "uuid"), REMEMBERS),
    **dict.fromkeys(("time", "datetime", "os", "posix", "nt", "io", "_io", "pathlib"), LOOKS_OUTSIDE),
}
CONSTANTS = (type(None), bool, int, float, complex, str, bytes, range, CodeType)
CONTAINERS = (list, tuple, dict, set, frozenset, deque, CellType, MethodType, SimpleNamespace, partial, property)
LIBRARIES = tuple(sysconfig.get_path(kind) for kind in ("stdlib", "purelib", "platlib"))


class Memory:
    """What a function can reach, as it is now. Any change starts with one of these objects pointing at another."""

    def __init__(self, function: object) -> None:
        self._holders: list[object] = []
        self._spaces, self._names = list[dict[str, object]](), list[str]()  # global variables
        self._opaque: list[object] = []  # libraries' objects, such as arrays, which are compared whole
        self._verdict, self._checks, self._random_state = "", 0, shared_randomness()
        waiting = [(function, frozenset[str]())]
        seen: dict[object, object] = {id(sys.stdout): sys.stdout, id(sys.stderr): sys.stderr}  # Printing is no memory.
        while waiting and not self._verdict:
            thing, names = waiting.pop()
            key = (id(thing), names) if isinstance(thing, ModuleType) else id(thing)
            if type(thing) not in CONSTANTS and key not in seen:
                seen[key] = thing
                names = names_in(thing.__code__) if isinstance(thing, FunctionType) else names
                waiting += ((inner, names) for inner in self._open(thing, names))
        self._pointers, self._snapshots = self._pointers_now(), list(map(snapshot, self._opaque))
        # A bot with much to check is checked less often, so that the cost for each answer stays small.
        self._every = 1 + len(self._pointers) // 200 + sum(10 + len(taken) // 2000 for taken in self._snapshots)

    def reason(self, final: bool = False) -> str:
        """Why the function's answers cannot be taken to depend on its argument alone; "" if they can, so far."""
        self._checks += 1
        if (final or self._checks % self._every == 0 or self._checks < 4) and not self._verdict:
            pointers = self._pointers_now()
            same = len(pointers) == len(self._pointers) and all(map(operator.is_, pointers, self._pointers))
            if (
                not same
                or list(map(snapshot, self._opaque)) != self._snapshots
                or (final and shared_randomness() != self._random_state)
            ):
                self._verdict = REMEMBERS
        return self._verdict

    def _pointers_now(self) -> list[object]:
        return [*gc.get_referents(*self._holders), *map(dict.get, self._spaces, self._names)]

    def _open(self, thing: object, names: frozenset[str]) -> list[object]:
        """Notes how to watch a thing, and returns what it leads to. `names` are those that the nearest code uses."""
        if isinstance(thing, ModuleType):
            return self._look_up(vars(thing), names)
        owner = getattr(thing, "__self__", None) if inspect.isbuiltin(thing) else None
        if owner is not None and not isinstance(owner, ModuleType):
            return [owner]  # such as a list's append
        home = str(
            getattr(thing if inspect.isroutine(thing) or inspect.isclass(thing) else type(thing), "__module__", "")
        )
        source = SOURCES.get(".".join(home.split(".")[:2])) or SOURCES.get(home.split(".")[0])
        if (source and getattr(thing, "__name__", "") != "sleep") or isinstance(thing, Iterator):
            self._verdict = source or REMEMBERS
        if home.startswith("farkle_widget.") and callable(thing):
            return []
        if hasattr(type(thing), "cache_info"):
            return [thing.__wrapped__]  # type: ignore[attr-defined]  # A cache of functools changes no answer.
        if isinstance(thing, FunctionType):
            self._holders.append(thing)
            inside: list[object] = [vars(thing), thing.__closure__, thing.__defaults__, thing.__kwdefaults__]
            if is_library(home):
                return inside
            return inside + self._look_up(thing.__globals__, names) + ([builtins.open] if "open" in names else [])
        if is_library(home) and not isinstance(thing, (*CONTAINERS, staticmethod, classmethod)):
            self._opaque += [] if inspect.isroutine(thing) or inspect.isclass(thing) else [thing]
            return []
        if isinstance(thing, type):
            return [*gc.get_referents(vars(thing)), *thing.__bases__]
        getattr(thing, "__dict__", None)  # Python may make it only now, which must not count as a change.
        self._holders.append(thing)
        return [*gc.get_referents(thing), type(thing)]

    def _look_up(self, space: dict[str, object], names: frozenset[str]) -> list[object]:
        self._spaces += [space] * len(names)
        self._names += names
        return [space.get(name) for name in names]


def names_in(code: CodeType) -> frozenset[str]:
    """Text counts too, since globals() and getattr() take it."""
    inner = (names_in(constant) for constant in code.co_consts if isinstance(constant, CodeType))
    text = (constant for constant in code.co_consts if isinstance(constant, str))
    return frozenset(code.co_names).union(*inner, text if {"globals", "getattr", "setattr"} & {*code.co_names} else ())


def is_library(module: str) -> bool:
    path = str(getattr(sys.modules.get(module), "__file__", ""))
    installed = module != "__main__" and (path.startswith(LIBRARIES) or "site-packages" in path)
    return installed or module.partition(".")[0] in sys.stdlib_module_names


def snapshot(thing: object) -> bytes:
    """A library's object as bytes. One that cannot be pickled, such as a connection, is known by its attributes."""
    try:
        return pickle.dumps(thing)
    except Exception:
        values = (getattr(thing, name, None) for name in dir(thing) if not name.startswith("_"))
        return repr([value for value in values if not callable(value)]).encode()


def shared_randomness() -> bytes:
    return pickle.dumps((random.getstate(), np.random.get_state()))
