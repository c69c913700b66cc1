"""Answers that are a proof. The checker is imported only when one is shown or graded."""

import re
from collections.abc import Sequence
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
    from softmaxlab.proof.proving import Library, Outcome

_PLACEHOLDER = re.compile(r"^[ \t=<>]*(\.\.\.|…)[ \t]*$", re.MULTILINE)


def stated(claim: str, given: Sequence[str], definitions: Sequence[str]) -> str:
    """A claim and its hypotheses, typeset in Markdown."""
    from softmaxlab.proof import deciding
    from softmaxlab.proof.language import typesetting

    return typesetting.as_sentence(*deciding.read_problem(claim, given, definitions)[:2])


def _no_theorems(name: str) -> tuple[()]:
    return ()


@dataclass(frozen=True)
class Proof(Kind):
    """Right when every step is proved, none is too large, and together they give the claim.

    `step_size` is how many kinds of law, or moves, one step may take. `library` holds the
    theorems that may be cited. Valid progress earns part of the points.
    """

    name = "proof"
    needs_checker = is_mathematics = True

    claim: str
    given: Sequence[str] = ()
    definitions: Sequence[str] = ()
    library: "Library" = _no_theorems
    step_size: int = 2

    def stub(self, variable: str) -> str:
        return f'{variable} = """\n...\n"""'

    def instructions(self, variable: str, in_page: bool = False) -> str:
        typed = f"`{self.claim}`"
        if self.given:
            typed += f", given {listed([f'`{text}`' for text in self.given])}"
        return (
            f"{stated(self.claim, self.given, self.definitions)}\n\n"
            f"{'Write' if in_page else f'Set `{variable}` to'} a chain of steps that leads from "
            f"one side to the other. As typed, the claim is {typed}."
        )

    def fields(self) -> list[Field]:
        example = "one side of the claim\n  = a first step\n  = the other side"
        return [Field("value", "lines", example)]

    def verify(self) -> None:
        from softmaxlab.proof import deciding

        verdict = deciding.decide(self.claim, self.given, definitions=self.definitions)
        if verdict.status == "refuted":
            raise FaultyKeyError(f"its claim is false. {verdict.counterexample}")
        if verdict.reason == deciding.NO_EXAMPLE:
            raise FaultyKeyError("no values were found that meet all its hypotheses")

    def observe(self, answer: Any) -> Any:
        if isinstance(answer, list | tuple) and answer and all(type(a) is str for a in answer):
            answer = "\n".join(answer)
        if not isinstance(answer, str):
            raise UnusableError(
                f"The answer is text, between triple quotation marks; yours is {quote(answer)}."
            )
        if not _PLACEHOLDER.sub("", answer).strip():
            raise BlankError
        return answer

    def blinded(self) -> Kind:
        return Proof("")

    def judge(self, data: Any) -> Judgement:
        from softmaxlab.proof import prove
        from softmaxlab.proof.language import typesetting

        try:
            outcome = prove(
                self.claim,
                _PLACEHOLDER.sub("#", data),
                self.given,
                definitions=self.definitions,
                library=self.library,
            )
        except ValueError as error:
            return wrong(f"I could not read your proof. {error}")
        return replace(self._mark(outcome), typeset=typesetting.as_lines(outcome.script))

    def _mark(self, outcome: "Outcome") -> Judgement:
        from softmaxlab.proof.language import display, typesetting
        from softmaxlab.proof.working import assess

        working = assess(outcome, self.step_size)
        credit = working.progress if working else 0
        if outcome.step:
            line = f"I read it as `{display.text(outcome.step.statement)}`."
            if outcome.status == "refuted":
                return wrong(f"{outcome.summary} {line}", credit)
            return Judgement("undecided", credit, f"{outcome.summary} {line}")
        if working is None or outcome.status == "undecided":
            return Judgement(
                "undecided", 0, "This is too large for me to mark. Shorten it, or ask a person."
            )
        if working.leap:
            return wrong(f"Line {working.leap.line} is true, but {working.why}", credit)
        if outcome.status == "incomplete":
            read = typesetting.as_text(outcome.script)
            return wrong(outcome.reason + (f" I read them as:\n{read}" if read else ""), credit)
        return right("Every step is proved, and together they give the claim.")
