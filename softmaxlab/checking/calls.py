"""Calling a function on an exercise's inputs, and recording what it did as plain data."""

import contextlib
import copy
import pickle
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from softmaxlab.checking.printed import Printed
from softmaxlab.checking.values import as_floats, describe_error, line_of_error, quote

#: The arguments of one call. A list among them is passed as a NumPy array.
Case = tuple[Any, ...]
#: {"value": lists, "changed": bool, "boolean": bool}, {"error": text, "line": text} or
#: {"other": text}; with "printed" too, if it printed anything.
Call = dict[str, Any]

_MOST_CALLS_PRINTED = 30


def call_on_each(function: Callable[..., Any], cases: Sequence[Case]) -> list[Call]:
    calls = []
    # Warnings and prints from dozens of calls would bury the feedback, so one call's are quoted.
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        for at, case in enumerate(cases):
            with contextlib.redirect_stdout(Printed()) as printed:
                calls.append(_call(function, case))
            if printed.tell() and at < _MOST_CALLS_PRINTED:
                calls[-1]["printed"] = printed.text
    return calls


def fingerprint(case: Case) -> bytes:
    """Equal for equal arguments, NaN and dictionaries among them."""
    return pickle.dumps(_arguments(case))


def _arguments(case: Case) -> list[Any]:
    return [np.array(a) if isinstance(a, list | np.ndarray) else copy.deepcopy(a) for a in case]


def _call(function: Callable[..., Any], case: Case) -> Call:
    arguments = _arguments(case)
    try:
        returned = function(*arguments)
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        blank = isinstance(error, NotImplementedError)
        return {"error": describe_error(error), "line": line_of_error(error), "blank": blank}
    values = as_floats(returned)
    if values is None:
        return {"other": quote(returned), "blank": returned is ...}
    unchanged = all(map(_same, arguments, case))
    boolean = np.asarray(returned).dtype.kind == "b"
    return {"value": values.tolist(), "changed": not unchanged, "boolean": boolean}


def _same(used: Any, given: Any) -> bool:
    """Whether an array, or a container at any depth, is as it was."""
    if isinstance(used, np.ndarray):
        return np.array_equal(used, given, equal_nan=used.dtype.kind == "f")
    if type(used) is not type(given):
        return False
    if isinstance(given, dict):
        return used.keys() == given.keys() and all(_same(used[k], given[k]) for k in given)
    if isinstance(given, list | tuple):
        return len(used) == len(given) and all(map(_same, used, given))
    # A copy of any other object need not be equal to it, and nor is NaN.
    return not isinstance(given, int | float | str | set) or used == given or given != given
