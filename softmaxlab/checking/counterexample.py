"""Answers that break a false claim. The checker is imported only when one is shown or graded."""

import ast
import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from softmaxlab.checking.derivation import stated
from softmaxlab.checking.form import Field, Typed, as_python, line_of, text_of
from softmaxlab.checking.kind import (
    BlankError,
    FaultyKeyError,
    Judgement,
    Kind,
    UnusableError,
    right,
    wrong,
)
from softmaxlab.checking.values import as_floats, listed, quote

MAX_ENTRIES = 100
_SEQUENCES = (ast.List, ast.Tuple, ast.ListComp)


@dataclass(frozen=True)
class Counterexample(Kind):
    """Right when the values meet the hypotheses, both sides are defined, and the claim fails.

    `variables` are the claim's scalars and vectors, a vector written as `x[]`. Every index is
    tried, so the learner need not name one. `why` is said when the claim is broken.
    """

    name = "counterexample"
    needs_checker = True

    claim: str
    variables: Sequence[str]
    why: str
    given: Sequence[str] = ()
    definitions: Sequence[str] = ()

    @property
    def is_vector(self) -> dict[str, bool]:
        return {name.removesuffix("[]"): name.endswith("[]") for name in self.variables}

    def stub(self, variable: str) -> str:
        blanks = [f'"{n}": {"[...]" if vector else "..."}' for n, vector in self.is_vector.items()]
        return f"{variable} = {{{', '.join(blanks)}}}"

    def instructions(self, variable: str, in_page: bool = False) -> str:
        ask = f"Set `{variable}` to a dictionary of values that break this, with {self._form()}."
        claim = stated(self.claim, self.given, self.definitions)
        return f"{claim}\n\n{'Give values that break this.' if in_page else ask}"

    def fields(self) -> list[Field]:
        return [
            Field(name, "line", "numbers with commas between" if vector else "a number", name)
            for name, vector in self.is_vector.items()
        ]

    def as_expression(self, typed: Typed) -> str:
        entries, comments = [], ""
        for name, vector in self.is_vector.items():
            text, mark, comment = typed.get(name, "").partition("#")
            value = as_python(re.sub(rf"^ *{re.escape(name)} *=", "", text)) or "..."
            comments += f"  #{comment}" if mark else ""
            entries.append(f'"{name}": {_as_list(value) if vector else _as_one(value)}')
        return f"{{{', '.join(entries)}}}{comments}"

    def as_typed(self, value: ast.expr, cell: str) -> Typed | None:
        if not isinstance(value, ast.Dict):
            return None
        typed = {
            (key and text_of(key)) or "": line_of(entry, cell) or ""
            for key, entry in zip(value.keys, value.values, strict=True)
        }
        return {name: "" if text in ("...", "[...]") else text for name, text in typed.items()}

    def verify(self) -> None:
        from softmaxlab.proof import deciding

        claims, given, _ = deciding.read_problem(self.claim, self.given, self.definitions)
        used = {
            f"{term.args[0]}[]" if term.op == "vector" else term.args[0]
            for statement in (*claims, *given)
            for term in statement.free
            if term.op in ("scalar", "vector")
        }
        if missing := sorted(used - set(self.variables)):
            raise FaultyKeyError(f"its `variables` leave out {listed(missing)}")
        verdict = deciding.settle(claims, given)
        if verdict.status == "proved":
            raise FaultyKeyError("its claim is true, so nothing can break it")
        if verdict.reason == deciding.NO_EXAMPLE:
            raise FaultyKeyError("no values were found that meet all its hypotheses")

    def observe(self, answer: Any) -> Any:
        kinds = self.is_vector
        if not isinstance(answer, Mapping) and len(kinds) == 1:
            answer = dict.fromkeys(kinds, answer)
        if isinstance(answer, Mapping) and all(_is_blank(value) for value in answer.values()):
            raise BlankError
        if not isinstance(answer, Mapping) or not kinds.keys() <= answer.keys():
            raise UnusableError(
                f"The answer is a dictionary with {self._form()}; yours is {quote(answer)}."
            )
        values = {}
        for name, vector in kinds.items():
            if _is_blank(answer[name]):
                raise UnusableError(f"Give a value for `{name}` too.")
            numbers = as_floats(answer[name])
            if numbers is None or numbers.ndim != vector or not 0 < numbers.size <= MAX_ENTRIES:
                form = f"a list of 1 to {MAX_ENTRIES} numbers" if vector else "one number"
                raise UnusableError(f"`{name}` should be {form}; yours is {quote(answer[name])}.")
            if not all(map(math.isfinite, numbers.flat)):
                raise UnusableError(f"The claim is about real numbers, so `{name}` must be finite.")
            values[name] = numbers.tolist()
        return values

    def blinded(self) -> Kind:
        return Counterexample("", self.variables, why="")

    def judge(self, data: Any) -> Judgement:
        from softmaxlab.proof.trying import try_values

        if len({len(value) for value in data.values() if isinstance(value, list)}) > 1:
            return wrong("The lists must all have the same length, n.")
        exact = {
            name: list(map(_meant, value)) if isinstance(value, list) else _meant(value)
            for name, value in data.items()
        }
        trial = try_values(self.claim, self.given, self.definitions, exact)
        if trial.outcome == "broken":
            return right(f"{trial.detail} {self.why}")
        if trial.outcome == "unknown":
            return Judgement("undecided", 0, f"{trial.detail} Try values that are less extreme.")
        return wrong(trial.detail)

    def _form(self) -> str:
        return listed(
            [
                f'{"a list" if vector else "a number"} for `"{n}"`'
                for n, vector in self.is_vector.items()
            ]
        )


def _parsed(typed: str) -> ast.expr | None:
    """The list that typed text makes when it is put in brackets."""
    try:
        return ast.parse(f"[{typed}]", mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _as_list(typed: str) -> str:
    """A list, whether it was typed as `1, 2`, `(1, 2)`, `5`, `[5] * 2` or `np.ones(2)`."""
    match _parsed(typed):
        case ast.List([only]) if any(isinstance(node, _SEQUENCES) for node in ast.walk(only)):
            return typed.removesuffix(",")
        case ast.List([ast.Call(ast.Attribute(ast.Name("np"), "ravel"))]):
            return typed.removesuffix(",")
        case ast.List([only]) if not isinstance(only, ast.Constant | ast.Starred):
            return f"np.ravel({typed})"
    return f"[{typed}]"


def _as_one(typed: str) -> str:
    """One value. Several, as in `0,5`, must not run into the next entry of the dictionary."""
    match _parsed(typed):
        case ast.List([_]):
            return typed.removesuffix(",")
    return f"[{typed}]"


def _is_blank(value: Any) -> bool:
    return value is ... or (type(value) is list and all(entry is ... for entry in value))


def _meant(value: float) -> Fraction:
    """The number that a float stands for: 1/3 for `1 / 3`, and 1/10 for `0.1`."""
    simple = Fraction(value).limit_denominator(10**6)
    return simple if math.isclose(simple, value, rel_tol=1e-15) else Fraction(repr(value))
