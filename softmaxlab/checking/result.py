"""What a learner gets back from `check`."""

import re
from dataclasses import dataclass
from typing import Literal

Status = Literal["correct", "wrong", "undecided", "unanswered"]

_HEADINGS: dict[Status, tuple[str, str]] = {
    "correct": ("Correct", "#2e9e5b"),
    "wrong": ("Not yet", "#d9534f"),
    "undecided": ("Undecided", "#d99a1e"),
    "unanswered": ("Not answered", "#888888"),
}


@dataclass(frozen=True, repr=False)
class Result:
    """The verdict on one answer.

    `status` is "correct", "wrong", "undecided" or "unanswered", and `passed` says whether it is
    the first. `feedback` is plain text, with code between backticks. `mistake` is the part of it
    that names a known mistake, if one was recognised. `typeset` is a formula, or each line of a
    proof, in LaTeX as it was read. `printed` is what a function printed on one input: the one
    that the feedback quotes, or else the first.
    """

    exercise_id: str
    status: Status
    score: float
    max_score: float
    feedback: str
    mistake: str = ""
    typeset: tuple[str, ...] = ()
    printed: str = ""

    @property
    def passed(self) -> bool:
        return self.status == "correct"

    def __bool__(self) -> bool:
        return self.passed

    @property
    def heading(self) -> str:
        return f"{_HEADINGS[self.status][0]} ({self.score:g}/{self.max_score:g})"

    def __repr__(self) -> str:
        return f"{self.exercise_id}: {self.heading}. {self._said}"

    @property
    def _said(self) -> str:
        if not self.printed:
            return self.feedback
        return f"{self.feedback} It printed:\n  " + self.printed.replace("\n", "\n  ")

    def _repr_html_(self) -> str:
        import html

        # Feedback quotes the learner, so it is escaped, and hidden from MathJax.
        text = re.sub(r"`([^`\n]+)`", r"<code>\1</code>", html.escape(self._said))
        # Indented lines are quoted input, perhaps with a caret under it.
        style = "margin: 0.4em 0; white-space: pre; overflow-x: auto"
        text = re.sub(r"(\n  .*)+", lambda m: f'<pre style="{style}">{m[0][1:]}</pre>', text)
        return (
            '<div class="tex2jax_ignore mathjax_ignore" style="white-space: pre-wrap; '
            f'padding: 0.4em 0.8em; border-left: 4px solid {_HEADINGS[self.status][1]}">'
            f"<strong>{self.heading}.</strong> {text}</div>"
        )
