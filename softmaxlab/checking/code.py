"""Answers that are a function."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from softmaxlab.checking.borrowing import Watch
from softmaxlab.checking.calls import Call, Case, call_on_each, fingerprint
from softmaxlab.checking.form import CELL, Field, Typed
from softmaxlab.checking.kind import (
    BlankError,
    FaultyKeyError,
    Judgement,
    Kind,
    UnusableError,
    right,
    wrong,
)
from softmaxlab.checking.values import SHOWN, Floats, as_floats, digits_apart, quote, show

RELATIVE_TOLERANCE = 1e-9
#: NumPy's integers have 32 bits in a browser. The product of two this large overflows them.
_NARROW_INTEGERS, _LARGE = np.dtype(int).itemsize < 8, 2**16
_OVERFLOW = (
    "The fault may be this page's: here NumPy's integers have 32 bits, and overflow above 2 "
    "billion. If you use them, add `dtype=np.int64`, or download the notebook and check it there."
)


@dataclass(frozen=True)
class Mistake:
    """A wrong solution that people write, and what to tell someone whose answer acts like it."""

    function: Callable[..., Any]
    reason: str


@dataclass(frozen=True)
class Code(Kind):
    """Right when the function agrees with `reference` on every case, and alters no argument.

    `cases` is a list, or makes one from a seeded generator. Put the small cases first: feedback
    quotes the first that fails. `floor` is an absolute tolerance, for where a textbook solution
    needs one. `task_of` names the library functions that would do the exercise for the learner.
    With a `seed`, the generator is used once more, for inputs that the learner has not seen.
    """

    name = "code"
    is_function = True

    parameters: str
    cases: Callable[["np.random.Generator"], Sequence[Case]] | Sequence[Case]
    reference: Callable[..., Any]
    mistakes: Sequence[Mistake] = ()
    task_of: Sequence[str] = ()
    floor: float = 0.0
    seed: int | None = field(default=None, kw_only=True)

    def stub(self, variable: str) -> str:
        return f"def {variable}({self.parameters}):\n    return ..."

    def instructions(self, variable: str, in_page: bool = False) -> str:
        return f"Write it as a function, `{variable}({self.parameters})`."

    def fields(self) -> list[Field]:
        return [Field(CELL, "code")]

    def as_typed(self, value: object, cell: str) -> Typed | None:
        return None

    def verify(self) -> None:
        if not self._public:
            raise FaultyKeyError("it has no cases")
        for at, (case, call) in enumerate(zip(self._public, self._expected, strict=False)):
            if len(case) > len(self._names) and "*" not in self.parameters:
                raise FaultyKeyError(f"case {at + 1} is not a tuple of `{self.parameters}`")
            if "value" not in call:
                raise FaultyKeyError(f"its reference fails. {self._evidence(call, at)}")

    def with_fresh_inputs(self, seed: int) -> Kind:
        return replace(self, seed=seed)

    @cached_property
    def largest_observation(self) -> int:
        numbers = sum(np.size(call.get("value", 0)) for call in self._expected)
        return super().largest_observation + 30 * numbers + 300 * len(self._cases)

    def observe(self, answer: Any) -> Any:
        if not callable(answer):
            raise UnusableError(
                f"The answer is a function, and yours is {quote(answer)}. "
                "Give the function's name, without calling it."
            )
        watch = Watch(self.task_of)
        with watch.watching():
            calls = call_on_each(answer, self._cases)
        if all(call.get("blank") for call in calls):
            raise BlankError
        return {"calls": calls, "borrowed": watch.borrowed}

    def blinded(self) -> Kind:
        return Code(
            self.parameters, self._cases, reference=NotImplementedError, task_of=self.task_of
        )

    def judge(self, data: Any) -> Judgement:
        if data["borrowed"]:
            return wrong(
                f"This uses a library's `{data['borrowed']}`, and the task is to write your own."
            )
        calls, public = data["calls"], len(self._public)
        failed = [at for at in range(len(self._cases)) if not self._passes(calls[at], at)]
        if not failed:
            verdict = right(f"It gives the right result on all {len(self._cases)} test inputs.")
        elif failed[0] < public:
            verdict = self._diagnose(calls[:public], [at for at in failed if at < public])
        else:
            evidence = self._evidence(calls[failed[0]], failed[0])
            said = f"It passes the usual inputs, and fails on a fresh one. {evidence}"
            verdict = Judgement("undecided", 0, said)
        return replace(verdict, printed=str(calls[min(failed, default=0)].get("printed", "")))

    def _diagnose(self, calls: Sequence[Call], failed: Sequence[int]) -> Judgement:
        evidence = self._evidence(calls[failed[0]], failed[0])
        if mistake := self._recognised(calls, failed):
            return wrong(f"{mistake.reason} {evidence}", mistake=mistake.reason)
        if _NARROW_INTEGERS and all(_has_large_integer(self._cases[at]) for at in failed):
            return Judgement("undecided", 0, f"{evidence} {_OVERFLOW}")
        return wrong(f"{_symptom(calls[failed[0]], self._expected[failed[0]])} {evidence}")

    def _recognised(self, calls: Sequence[Call], failed: Sequence[int]) -> Mistake | None:
        """A mistake that acts like the answer on every case; or else on most where it fails.

        A second mistake, such as an overflow, may hide the first on the extreme cases. But many
        mistakes share a NaN or an exception, so those count only towards a complete match.
        """
        matches = [list(map(self._alike, calls, theirs)) for theirs in self._mistaken]
        telling = [at for at in failed if np.isfinite(calls[at].get("value", np.nan)).all()]
        complete = [all(alike) for alike in matches]
        partial = [
            failed[0] in telling
            and alike[failed[0]]
            and 2 * sum(alike[at] for at in telling) > max(2, len(telling))
            for alike in matches
        ]
        found = complete if any(complete) else partial
        return self.mistakes[found.index(True)] if any(found) else None

    @cached_property
    def _mistaken(self) -> list[list[Call]]:
        return [call_on_each(mistake.function, self._public) for mistake in self.mistakes]

    @cached_property
    def _public(self) -> Sequence[Case]:
        return list(self.cases(np.random.default_rng(0)) if callable(self.cases) else self.cases)

    @cached_property
    def _cases(self) -> Sequence[Case]:
        """The public cases, then each fresh one on which the reference works."""
        if self.seed is None or not callable(self.cases):
            return self._public
        known = set(map(fingerprint, self._public))
        drawn = self.cases(np.random.default_rng([self.seed, 1]))
        fresh = [case for case in drawn if fingerprint(case) not in known]
        tried = zip(fresh, call_on_each(self._key, fresh), strict=True)
        return [*self._public, *(case for case, call in tried if "value" in call)]

    @cached_property
    def _expected(self) -> list[Call]:
        return [call | {"changed": False} for call in call_on_each(self._key, self._cases)]

    def _key(self, *arguments: Any) -> Any:
        """The reference. A NaN that its own arithmetic makes, as in inf / inf, is an error."""
        invalid: list[object] = []
        with np.errstate(invalid="call", call=lambda *error: invalid.append(error)):
            returned = self.reference(*arguments)
        if invalid and (values := as_floats(returned)) is not None and np.isnan(values).any():
            raise FloatingPointError("the result is NaN; look for an overflow, or 0 / 0")
        return returned

    @property
    def _names(self) -> list[str]:
        return [re.split("[:=]", name)[0].strip() for name in self.parameters.split(",")]

    def _passes(self, call: Call, at: int) -> bool:
        if "value" not in self._expected[at]:
            raise FaultyKeyError(f"its reference fails on case {at + 1}")
        return self._alike(call, self._expected[at])

    def _alike(self, first: Call, second: Call) -> bool:
        if "value" not in first or "value" not in second:
            # Two failures are alike when they raise the same type of exception.
            types = [str(call.get("error", "")).partition(":")[0] for call in (first, second)]
            return bool(types[0]) and types[0] == types[1]
        a, b = np.asarray(first["value"], float), np.asarray(second["value"], float)
        comparable = first["changed"] == second["changed"] and a.shape == b.shape
        return bool(comparable and self._close(a, b).all())

    def _close(self, got: Floats, expected: Floats) -> Any:
        return np.isclose(got, expected, rtol=RELATIVE_TOLERANCE, atol=self.floor, equal_nan=True)

    def _evidence(self, call: Call, at: int) -> str:
        arguments = zip(self._names, self._cases[at], strict=False)
        on = "On " + " and ".join(f"`{name} = {show(value, 8)}`" for name, value in arguments)
        if "error" in call:
            where = f", at {call['line']}" if call["line"] else ""
            return f"{on} it raised `{call['error']}`{where}."
        if "other" in call:
            return f"{on} it returned {call['other']}."
        if self._passes({**call, "changed": False}, at):
            return f"{on} the result is right, but the array is different after the call."
        got, expected = np.asarray(call["value"], float), np.asarray(self._expected[at]["value"])
        digits = 4
        if got.shape == expected.shape:
            place = np.unravel_index(self._close(got, expected).argmin(), got.shape)
            digits = digits_apart(float(got[place]), float(expected[place]))
            if any(index >= SHOWN for index in place):
                on = f"{on}, at entry `{show(place)}`,"
                got, expected = got[place], expected[place]
        got = got.astype(bool) if call.get("boolean") else got
        expected = expected.astype(bool) if self._expected[at]["boolean"] else expected
        yours, ours = show(got, digits), show(expected, digits)
        return f"{on} it returned `{yours}`; the right result is `{ours}`."


def _has_large_integer(case: Case) -> bool:
    arrays = map(np.asarray, case)
    return any(array.dtype.kind == "i" and np.any(np.abs(array) >= _LARGE) for array in arrays)


def _symptom(call: Call, expected: Call) -> str:
    """Name what is wrong with a result that matches no known mistake."""
    if "error" in call:
        if re.search("truth value of an array|converted to Python scalars", call["error"]):
            return (
                "Your function treats an array as one number. `math.exp` and `if` take one "
                "number; `np.exp` and `np.where` take a whole array."
            )
        if re.search("bitwise_xor|for \\^", call["error"]):
            return "In Python a power is written `**`, and `^` means something else."
        return "Your function failed."
    if "other" in call:
        if "Ellips" in call["other"]:
            return "Your result has `...` in it. Does it use an answer that is still blank?"
        missing = " Is `return` missing?" if call["other"] == quote(None) else ""
        return f"Your function should return real numbers.{missing}"
    if call["changed"]:
        return (
            "Your function changes its caller's array. Operators such as `-=` and `/=` work in "
            "place: write `x = x - c` for a new array."
        )
    got, want = np.asarray(call["value"], float), np.asarray(expected["value"])
    if got.shape != want.shape:
        return f"Your result has shape `{got.shape}` where it should have `{want.shape}`."
    if not np.isfinite(got[np.isfinite(want)]).all():
        return "Your result is not finite: look for an overflow, 0/0 or the logarithm of 0."
    if np.allclose(got, want, rtol=1e-3, atol=1e-3):
        return (
            "Your result is close, but has lost digits. Look for rounding, an added epsilon, "
            "float32, or a difference of nearly equal numbers."
        )
    return "Your result has the wrong value."
