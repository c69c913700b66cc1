"""Answers that pick among lettered options."""

import ast
import re
from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_lowercase
from typing import Any

from softmaxlab.checking.form import Field, Typed, text_of
from softmaxlab.checking.kind import (
    BlankError,
    FaultyKeyError,
    Judgement,
    Kind,
    UnusableError,
    right,
    wrong,
)
from softmaxlab.checking.values import quote


@dataclass(frozen=True)
class Option:
    """An option in Markdown. A wrong one has `why_not`, in plain text; a right one does not."""

    text: str
    why_not: str | None = None


@dataclass(frozen=True)
class Choice(Kind):
    """Right when exactly the right options are chosen. `why` is shown then."""

    name = "choice"

    options: Sequence[Option]
    why: str

    @property
    def lettered(self) -> dict[str, Option]:
        return dict(zip(ascii_lowercase, self.options, strict=False))

    @property
    def correct(self) -> set[str]:
        return {letter for letter, option in self.lettered.items() if option.why_not is None}

    def instructions(self, variable: str, in_page: bool = False) -> str:
        listed = "\n".join(f"- **({k})** {option.text}" for k, option in self.lettered.items())
        if in_page:
            return f"Choose {'one' if len(self.correct) == 1 else 'all that apply'}.\n\n{listed}"
        if len(self.correct) == 1:
            return f"{listed}\n\nSet `{variable}` to one letter, in quotation marks."
        return f'{listed}\n\nSet `{variable}` to all the right letters, in the form `"x, y"`.'

    def fields(self) -> list[Field]:
        return [Field("value", "one" if len(self.correct) == 1 else "several")]

    def as_typed(self, value: ast.expr, cell: str) -> Typed | None:
        letters = (text_of(value) or "").split(", ")
        fits = set(letters) <= set(self.lettered) and (len(letters) == 1 or len(self.correct) > 1)
        return {"value": ", ".join(letters)} if fits else None

    def verify(self) -> None:
        if not self.correct:
            raise FaultyKeyError("every option has a `why_not`, so none is right")

    def observe(self, answer: Any) -> Any:
        parts = answer if isinstance(answer, list | tuple | set | frozenset) else [answer]
        if not parts:
            raise BlankError
        if all(isinstance(part, str) for part in parts):
            letters = re.sub(r"\band\b|[\s,;.&+/()\[\]'\"]", "", " ".join(parts).lower())
            # A repeated letter means a word, such as "added", and not a list of options.
            if letters and set(letters) <= set(self.lettered) and len(set(letters)) == len(letters):
                return sorted(letters)
        raise UnusableError(
            f"Answer with letters from a to {max(self.lettered)}, each once, in quotation marks. "
            f"You gave {quote(answer)}."
        )

    def blinded(self) -> Kind:
        return Choice([Option("")] * len(self.options), why="")

    def judge(self, data: Any) -> Judgement:
        chosen = set(data)
        if chosen == self.correct:
            return right(self.why)
        if len(self.correct) == 1 < len(chosen):
            return wrong(f"Only one option is right, and you chose {len(chosen)}.")
        if mistaken := sorted(chosen - self.correct):
            reasons = [f"Not ({k}): {self.lettered[k].why_not}" for k in mistaken]
            return wrong(" ".join(reasons), mistake=reasons[0])
        return wrong("Everything you chose is right, but so is something you left out.")
