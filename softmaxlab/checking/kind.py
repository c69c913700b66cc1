"""What every kind of answer provides.

A check has two halves. `observe` touches the learner's object and returns plain JSON data.
`judge` sees only that data, so it can run in a process that the learner's code never enters.
"""

import ast
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar

from softmaxlab.checking.form import Field, Typed, as_literal, text_of
from softmaxlab.checking.result import Status

#: In characters of JSON. No right answer to one of the book's exercises comes near it.
LARGEST_OBSERVATION = 500_000


@dataclass(frozen=True)
class Judgement:
    """A status, the share of the points earned (0 to 1), and a sentence for the learner."""

    status: Status
    credit: float
    feedback: str
    #: The known mistake that was recognised, if any, in words that are the same for everyone.
    mistake: str = ""
    #: A formula, or each line of a proof, in LaTeX as it was read.
    typeset: tuple[str, ...] = ()
    printed: str = ""


def right(feedback: str) -> Judgement:
    return Judgement("correct", 1, feedback)


def wrong(feedback: str, credit: float = 0, mistake: str = "") -> Judgement:
    return Judgement("wrong", credit, feedback, mistake)


class BlankError(Exception):
    """The answer is still the stub."""


class UnusableError(Exception):
    """The answer is not of the kind asked for. The message is for the learner."""


class FaultyKeyError(Exception):
    """The exercise cannot be marked as it is written. The message is for its author."""


class Kind(ABC):
    """One way of asking for an answer and grading it."""

    name: ClassVar[str]
    #: Whether the answer is a function, which can act differently as the notebook goes on.
    is_function: ClassVar[bool] = False
    #: Whether the proof checker marks it.
    needs_checker: ClassVar[bool] = False
    #: Whether it is typed in the checker's language.
    is_mathematics: ClassVar[bool] = False

    def stub(self, variable: str) -> str:
        """The code that the learner starts from."""
        return f"{variable} = ..."

    @abstractmethod
    def instructions(self, variable: str, in_page: bool = False) -> str:
        """Markdown that follows the question, and says what a notebook or the page expects."""

    @abstractmethod
    def fields(self) -> list[Field]:
        """Its inputs in the page. Unless the next two are overridden, one called "value"."""

    def as_expression(self, typed: Typed) -> str:
        """The Python that the fields stand for."""
        return as_literal(typed.get("value", ""))

    def as_typed(self, value: ast.expr, cell: str) -> Typed | None:
        """The fields for an expression in a cell, if they can hold it."""
        text = text_of(value)
        return None if text is None else {"value": text}

    def typed_key(self) -> Typed | None:
        """A right answer for the fields, where the worked solution computes it in several steps."""
        return None

    @abstractmethod
    def verify(self) -> None:
        """Raise FaultyKeyError if no right answer could pass, or a wrong one would."""

    def with_fresh_inputs(self, seed: int) -> "Kind":
        """This kind, trying an answer on inputs that the learner has not seen as well."""
        return self

    @property
    def largest_observation(self) -> int:
        """A size, in characters of JSON, that no right answer's observation comes near."""
        return LARGEST_OBSERVATION

    @abstractmethod
    def observe(self, answer: Any) -> Any:
        """Reduce an answer to JSON data, or raise BlankError or UnusableError."""

    @abstractmethod
    def blinded(self) -> "Kind":
        """A kind that observes as this one does, holds no right answer, and can be pickled."""

    @abstractmethod
    def judge(self, data: Any) -> Judgement:
        """Grade what `observe` returned."""
