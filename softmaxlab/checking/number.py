"""Answers that are a number, or an array of numbers."""

import ast
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from softmaxlab.checking.form import Field, Typed, as_python, line_of
from softmaxlab.checking.kind import (
    BlankError,
    FaultyKeyError,
    Judgement,
    Kind,
    UnusableError,
    right,
    wrong,
)
from softmaxlab.checking.values import Floats, as_floats, quote, show


@dataclass(frozen=True)
class Number(Kind):
    """Right when every entry is within `tolerance` of `value`. For a count, let it be 0.

    `mistakes` pairs each wrong value that learners reach with the reason they reach it.
    """

    name = "number"

    value: ArrayLike
    tolerance: float
    mistakes: Sequence[tuple[ArrayLike, str]] = ()

    @property
    def _within(self) -> str:
        return f", to within {self.tolerance:g}" if self.tolerance else ""

    def instructions(self, variable: str, in_page: bool = False) -> str:
        return f"{'Give' if in_page else f'Set `{variable}` to'} {self._form()}{self._within}."

    def fields(self) -> list[Field]:
        example = (
            "numbers with commas between" if np.ndim(self.value) else "as in 0.25 or np.log(2)"
        )
        return [Field("value", "line", example)]

    def as_expression(self, typed: Typed) -> str:
        return as_python(typed.get("value", ""))

    def as_typed(self, value: ast.expr, cell: str) -> Typed | None:
        return {"value": line} if (line := line_of(value, cell)) else None

    def typed_key(self) -> Typed:
        value = np.asarray(self.value)
        if self.tolerance:
            value = value.round(1 - int(np.floor(np.log10(self.tolerance))))
        return {"value": str(value.tolist())}

    def verify(self) -> None:
        values = as_floats(self.value)
        if values is None or not np.isfinite(values).all():
            raise FaultyKeyError(f"its value, {quote(self.value)}, is not made of finite numbers")
        if not 0 <= self.tolerance < np.inf:
            raise FaultyKeyError(f"its tolerance is {self.tolerance}")
        if self.judge(self.observe(values)).status != "correct":
            raise FaultyKeyError(f"no answer can match a value of shape {values.shape}")

    @property
    def largest_observation(self) -> int:
        return super().largest_observation + 30 * int(np.size(self.value))

    def observe(self, answer: Any) -> Any:
        if isinstance(answer, list | tuple) and answer and all(entry is ... for entry in answer):
            raise BlankError
        values = None if isinstance(answer, bool | np.bool_) else as_floats(answer)
        if values is None:
            advice = " Leave out the quotation marks." if isinstance(answer, str) else ""
            raise UnusableError(f"The answer is {self._form()}; yours is {quote(answer)}.{advice}")
        return values.tolist()

    def blinded(self) -> Kind:
        return Number(np.zeros(np.shape(self.value)), self.tolerance)

    def judge(self, data: Any) -> Judgement:
        given, value = np.squeeze(np.asarray(data, dtype=float)), np.asarray(self.value, float)
        if self._near(given, value):
            return right(f"`{show(given, 6)}` is right{self._within}.")
        opening = f"You gave `{show(given, 6)}`."
        for mistaken, reason in self.mistakes:
            if self._near(given, mistaken) or self._is_rounded(given, mistaken):
                return wrong(f"{opening} {reason}", mistake=reason)
        return wrong(f"{opening} {self._diagnose(given, value)}")

    def _is_rounded(self, given: Floats, mistaken: ArrayLike) -> bool:
        """Where the answer is exact, a mistake that is not whole gets typed to a few digits."""
        target = np.asarray(mistaken, dtype=float)
        if self.tolerance or given.shape != target.shape or np.any(given == given.round()):
            return False
        return bool(np.all(target % 1) and np.allclose(given, target, rtol=0.01, atol=0))

    def _diagnose(self, given: Floats, value: Floats) -> str:
        if not np.isfinite(given).all():
            return "The answer is finite. Look for an overflow or a division by zero."
        if given.shape != value.shape:
            form = f"The answer is {self._form()}."
            if given.size == 2 * value.size and np.all(given % 1 == 0):
                return f"{form} For a decimal, write `0.5`: Python reads `0,5` as two numbers."
            return form
        if self._near(given, value, slack=10):
            return f"That is close, but not within {self.tolerance:g}. Round only at the end."
        if self._near(-given, value):
            return "The size is right and the sign is not."
        if self._near(given / 100, value):
            return "That looks like a percentage. Divide by 100."
        if value.ndim != 1:
            return "That is not the value."
        if self._near(np.sort(given), np.sort(value)):
            return "Those are the right numbers in the wrong order."
        at = next(i for i in range(len(value)) if not self._near(given[i], value[i]))
        return f"The first entry that is off is number {at + 1}, `{show(given[at], 6)}`."

    def _near(self, given: Floats, target: ArrayLike, slack: float = 1) -> bool:
        # The extra billionth accepts a typed decimal that is exactly one tolerance away.
        allowed = slack * self.tolerance * (1 + 1e-9)
        target = np.asarray(target, dtype=float)
        return given.shape == target.shape and bool(np.all(np.abs(given - target) <= allowed))

    def _form(self) -> str:
        shape = np.shape(self.value)
        if len(shape) > 1:
            return f"an array of shape {shape}"
        return f"a list of {shape[0]} numbers" if shape else "one number"
