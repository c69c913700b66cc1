"""Noticing when an answer hands its task to a library function, by watching what it calls."""

import contextlib
import gc
import sys
from collections.abc import Collection, Iterator
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any

import numpy as np

_LIBRARIES = {"softmaxlab", "scipy", "sklearn", "torch", "jax", "tensorflow", "keras"}
_CHECKER = ("softmaxlab.checking.", "softmaxlab.running.")
#: How many containers deep, and among how many objects, a ufunc is looked for.
_DEPTH, _MOST_OBJECTS = 4, 10_000


class Watch:
    """While `watching`, finds the first library function in `names` that the answer calls."""

    def __init__(self, names: Collection[str]) -> None:
        self._names = names
        self._searched: set[CodeType] = set()
        self.borrowed: str | None = None

    @contextlib.contextmanager
    def watching(self) -> Iterator[None]:
        before = sys.getprofile()
        if self._names:
            sys.setprofile(self._on_event)
        try:
            yield
        finally:
            sys.setprofile(before)

    def _on_event(self, frame: FrameType, event: str, called: Any) -> None:
        if event == "call":
            if frame.f_code.co_name in self._names and _is_library(frame):
                self._found(frame.f_code.co_name, frame.f_back)
        elif event == "c_call":
            if called.__name__ in self._names and _package(called) in _LIBRARIES:
                self._found(called.__name__, frame)
        elif event == "return" and frame.f_code not in self._searched:
            self._searched.add(frame.f_code)
            # Python does not report a call to a ufunc, so look at what each function that ran held.
            for ufunc in self._named_ufuncs():
                if not _is_library(frame) and _holds(frame, ufunc):
                    self._found(ufunc.__name__, frame)

    def _named_ufuncs(self) -> list[np.ufunc]:
        modules = [vars(np), getattr(sys.modules.get("scipy.special"), "__dict__", {})]
        named = (module.get(name) for module in modules for name in self._names)
        return [function for function in named if isinstance(function, np.ufunc)]

    def _found(self, name: str, caller: FrameType | None) -> None:
        """It does not count if it is only how another library function does its own work."""
        while caller and not _module(caller).startswith(_CHECKER):
            code = caller.f_code
            is_public = not code.co_name.startswith("_") and "<" not in code.co_qualname
            if (_is_library(caller) and is_public) or code.co_name == "<module>":
                return
            caller = caller.f_back
        self.borrowed = self.borrowed or name


def _module(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__"))


def _package(compiled: Any) -> str:
    """Where a compiled function comes from, such as PyTorch's, or a method of its tensors."""
    return str(compiled.__module__ or type(compiled.__self__).__module__).partition(".")[0]


def _is_library(frame: FrameType) -> bool:
    name = _module(frame)
    return name.partition(".")[0] in _LIBRARIES and not name.startswith(_CHECKER)


def _holds(frame: FrameType, ufunc: np.ufunc) -> bool:
    """Whether a function's variables, or the names that it uses, lead to `ufunc`."""
    code = frame.f_code
    words = {*code.co_names, *(c for c in code.co_consts if isinstance(c, str))}
    things = [*frame.f_locals.values(), *(frame.f_globals.get(word) for word in words)]
    for _ in range(_DEPTH):
        if any(thing is ufunc for thing in things):
            return True
        things = [part for thing in things[:_MOST_OBJECTS] for part in _parts(thing, words)]
    return False


def _parts(thing: Any, words: set[str]) -> list[Any]:
    if isinstance(thing, ModuleType | type):
        return [vars(thing).get(word) for word in words]
    # A function is searched when it runs.
    return [] if isinstance(thing, FunctionType) else gc.get_referents(thing)
