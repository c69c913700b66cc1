"""Answers that are a formula. The checker is imported only when one is graded."""

import inspect
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from softmaxlab.checking.form import Field
from softmaxlab.checking.kind import (
    BlankError,
    FaultyKeyError,
    Judgement,
    Kind,
    UnusableError,
    right,
    wrong,
)
from softmaxlab.checking.values import listed, quote

if TYPE_CHECKING:
    from softmaxlab.proof.terms import Statement, Term

ELEMENTARY = ("exp", "log", "sqrt", "tanh", "cosh", "abs", "max", "min", "log2")
_BUILT_IN = ("log2", "logit")
_ARITHMETIC = {"number", "index", "entry", "each", "add", "neg", "mul", "div", "pow"}


@dataclass(frozen=True)
class Formula(Kind):
    """Right when it is proved equal to `value`, and is written in the form asked for.

    It may use arithmetic, `functions`, and the terms of `using`, at any index. It may be about
    three times as long as `value`. So restating the question does not pass. `mistakes` pairs
    each wrong formula with the reason that people write it.
    """

    name = "formula"
    needs_checker = is_mathematics = True

    value: str
    using: Sequence[str]
    mistakes: Sequence[tuple[str, str]] = ()
    given: Sequence[str] = ()
    definitions: Sequence[str] = ()
    functions: Sequence[str] = ELEMENTARY

    def stub(self, variable: str) -> str:
        return f'{variable} = "..."'

    def instructions(self, variable: str, in_page: bool = False) -> str:
        terms = listed([f"`{term}`" for term in self.using])
        if in_page:
            return f"Give a formula in {terms}."
        return f"Set `{variable}` to a formula in {terms}, in quotation marks."

    def fields(self) -> list[Field]:
        return [Field("value", "line", "as in 2 * exp(a) / (1 + a^2)")]

    def verify(self) -> None:
        if (verdict := self.judge(self.value)).status != "correct":
            raise FaultyKeyError(f"its own value does not pass. {verdict.feedback}")

    def observe(self, answer: Any) -> Any:
        if any(base.__module__ == "sympy.core.basic" for base in inspect.getmro(type(answer))):
            from softmaxlab.proof.language.from_sympy import as_text

            return as_text(answer)
        if type(answer) is int:
            return str(answer)
        if not isinstance(answer, str):
            raise UnusableError(
                f"The answer is a formula in quotation marks, or a SymPy expression; "
                f"yours is {quote(answer)}."
            )
        if answer.strip() in ("...", "…"):
            raise BlankError
        return answer

    def blinded(self) -> Kind:
        return Formula("", ())

    def judge(self, data: Any) -> Judgement:
        from softmaxlab.proof import deciding
        from softmaxlab.proof.language import display
        from softmaxlab.proof.language.reader import read_expression

        texts = (*self.using, *(text for text, _ in self.mistakes))
        _, given, notation = deciding.read_problem(
            f"{self.value} = 0", self.given, self.definitions, *texts
        )

        def read(text: str) -> "Term":
            return deciding.read(text, lambda: read_expression(text, notation))

        value = read(self.value)
        try:
            answer = read(data)
        except ValueError as error:
            advice = "Give only the right-hand side, with no `=`. " if "=" in data else ""
            return wrong(f"I could not read your formula. {advice}{error}")

        verdict = self._compare(answer, value, given, read)
        return replace(verdict, typeset=(display.latex(answer),))

    def _compare(
        self,
        answer: "Term",
        value: "Term",
        given: Sequence["Statement"],
        read: Callable[[str], "Term"],
    ) -> Judgement:
        from softmaxlab.proof import deciding
        from softmaxlab.proof.language import display
        from softmaxlab.proof.terms import Statement
        from softmaxlab.proof.working import same_formula

        allowed = {name for text in self.using for name in _names(read(text), self.functions)}
        opening = f"I read this as `{display.text(answer)}`."
        used = set(_names(answer, self.functions))
        extra = listed([f"`{n}`" for n in sorted(used - {*allowed, *self.functions})])
        verdict = deciding.settle([Statement(answer, "==", value)], given)
        if found := verdict.counterexample:
            known = (why for text, why in self.mistakes if same_formula(answer, read(text), given))
            if reason := next(known, ""):
                opening += f" {reason}"
            if extra:
                opening += f" It should not need {extra}."
            return wrong(f"{opening} {found.worded('your formula', 'the answer')}", mistake=reason)
        if extra:
            terms = listed([f"`{term}`" for term in self.using])
            return wrong(f"{opening} Write it in terms of {terms}, without {extra}.")
        if _length(answer) > 3 * _length(value) + 6:
            return wrong(f"{opening} It can be much shorter than that: simplify it.")
        if verdict.status == "proved":
            return right(f"{opening} That is proved equal to the answer.")
        return Judgement(
            "undecided",
            0,
            f"{opening} I found no mistake in it, but could not prove it equal to the answer. "
            "Simplify it if you can. Otherwise a person should mark it.",
        )


def _inside(term: "Term") -> list["Term"]:
    """The parts of a term as it was typed, with no abbreviation written out."""
    parts = term.args[2:] if term.op == "named" else term.args
    return [part for part in parts if isinstance(part, type(term))]


def _names(term: "Term", functions: Sequence[str]) -> Iterator[str]:
    """What a term is made from. Unless s is among `functions`, s(t) and s(2 t) are two things."""
    from softmaxlab.proof.language import display

    if term.op == "named" and term.args[0] not in (*_BUILT_IN, *functions):
        yield re.sub(r"\[[a-z]\]", "", display.text(term))
        return
    if term.op in ("scalar", "vector", "named"):
        yield term.args[0]
    elif term.op not in _ARITHMETIC:
        yield term.op.removesuffix("_inf")
    for part in _inside(term):
        yield from _names(part, functions)


def _length(term: "Term") -> int:
    return (term.op not in ("index", "vector", "each")) + sum(map(_length, _inside(term)))
