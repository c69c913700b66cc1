"""Reading the numbers that an answer produces, and quoting them in feedback."""

import reprlib
import traceback
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

#: No exercise asks for an array anywhere near this large.
MAX_ENTRIES = 100_000
#: How many entries along each axis are quoted in feedback.
SHOWN = 6


def as_floats(value: Any) -> Floats | None:
    """`value` as float64, or None if it is not a real number or a regular array of them."""
    try:
        array = np.asarray(value)
        if array.dtype.kind not in "biufO" or array.size > MAX_ENTRIES:
            return None
        if array.dtype.kind == "O":  # Fractions and SymPy numbers. `astype` reads None as NaN.
            return np.array([float(entry) for entry in array.flat]).reshape(array.shape)
        return array.astype(np.float64)
    except (TypeError, ValueError, OverflowError):
        return None


def show(value: Any, digits: int = 4) -> str:
    """Numbers as a learner would type them, cut short if there are many."""
    array = np.asarray(value)
    if array.dtype.kind not in "biuf":
        return reprlib.repr(value)
    if array.ndim == 0:
        number = array.item()
        return str(number) if isinstance(number, int) else f"{number + 0:.{digits}g}"
    shown = [show(entry, digits) for entry in array[:SHOWN]]
    return f"[{', '.join(shown + ['...'] * (len(array) > SHOWN))}]"


def digits_apart(first: float, second: float) -> int:
    """How many digits it takes to show that two numbers differ."""
    return next((d for d in range(4, 17) if show(first, d) != show(second, d)), 17)


def quote(value: Any) -> str:
    """A short description of any object."""
    if isinstance(value, np.ndarray) and value.size > SHOWN:
        return f"an array of {value.dtype} with shape `{value.shape}`"
    return "a function" if callable(value) else f"`{reprlib.repr(value)[:200]}`"


def listed(items: Sequence[str]) -> str:
    """`a`, `a and b`, or `a, b and c`."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def describe_error(error: BaseException) -> str:
    """An exception on one short line."""
    name = type(error).__name__[:60]
    try:
        message = error.msg if isinstance(error, SyntaxError) else str(error)
        return f"{name}: {' '.join(message[:1000].split())[:200]}".removesuffix(": ")
    except Exception:  # It is a learner's own class, and cannot describe itself.
        return name


def line_of_error(error: BaseException) -> str:
    """The last line of a notebook that an error passed through, as `line 2 of exercise 1.3`."""
    place = ""
    for frame, line in traceback.walk_tb(error.__traceback__):
        if frame.f_globals.get("__name__") == "__main__":
            cell = frame.f_code.co_filename
            place = f"line {line} of {cell[6:-1]}" if cell.startswith("<cell ") else f"line {line}"
    return place[:100]
