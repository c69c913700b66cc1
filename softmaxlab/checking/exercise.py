"""An exercise, and a chapter of them."""

import ast
import contextlib
import inspect
import re
from dataclasses import dataclass
from typing import Any

from softmaxlab.checking.form import CELL, Typed
from softmaxlab.checking.kind import BlankError, Judgement, Kind, UnusableError, wrong
from softmaxlab.checking.result import Result
from softmaxlab.checking.values import describe_error

#: An answer reduced to JSON: {"data": ...}, {"unusable": why}, or {} when it is blank.
Observation = dict[str, Any]


@dataclass(frozen=True)
class Exercise:
    """The one source of an exercise. `question` and `hints` are Markdown with $maths$."""

    id: str
    title: str
    question: str
    kind: Kind
    hints: tuple[str, ...]
    points: int = 1

    @property
    def variable(self) -> str:
        """The name that holds the answer in a notebook."""
        return self.id.replace("-", "_")

    @property
    def worth(self) -> str:
        return "1 point" if self.points == 1 else f"{self.points} points"

    @property
    def wording(self) -> str:
        """The question, followed by what form the answer takes."""
        return f"{inspect.cleandoc(self.question)}\n\n{self.kind.instructions(self.variable)}"

    @property
    def wording_in_page(self) -> str:
        instructions = self.kind.instructions(self.variable, in_page=True)
        return f"{inspect.cleandoc(self.question)}\n\n{instructions}"

    @property
    def stub(self) -> str:
        return self.kind.stub(self.variable)

    @property
    def check_line(self) -> str:
        return f'check("{self.id}", {self.variable})'

    def is_set_in(self, cell: str) -> bool:
        """Whether code seems to set the answer's variable. It need not be valid Python."""
        name = self.variable
        return bool(re.search(rf"^(def +{name}\b|{name} *(:[^=\n]+)?=(?!=))", cell, re.MULTILINE))

    def as_cell(self, typed: Typed) -> str:
        """The code for what was typed in the page."""
        texts = [text for text in typed.values() if text.strip()]
        if not texts:
            return self.stub
        if CELL in typed:
            return typed[CELL]
        if len(texts) == 1 and self.is_set_in(texts[0]):  # It was copied from a notebook.
            return texts[0]
        return f"{self.variable} = {self.kind.as_expression(typed)}"

    def is_blank(self, typed: Typed) -> bool:
        return self.as_cell(typed) == self.stub

    def as_typed(self, cell: str) -> Typed:
        """The fields that give a cell back with nothing lost, or else the cell itself."""
        with contextlib.suppress(SyntaxError, ValueError, RecursionError, MemoryError):
            match ast.parse(cell).body:
                case [ast.Assign([ast.Name(self.variable)], value) as assignment] if (
                    ast.get_source_segment(cell, assignment) == cell.strip()
                ):
                    typed = self.kind.as_typed(value, cell)
                    again = self.as_cell(typed or {CELL: cell})
                    is_same = ast.dump(ast.parse(again).body[0]) == ast.dump(assignment)
                    if typed and is_same and again.count("#") == cell.count("#"):
                        return typed
        # A field may hold what is not yet Python.
        typed = {"value": cell.removeprefix(f"{self.variable} = ")}
        is_line = [(f.name, f.widget) for f in self.kind.fields()] == [("value", "line")]
        fits = is_line and "\n" not in cell and typed["value"] != cell == self.as_cell(typed)
        return typed if fits else {CELL: cell}

    def blinded(self) -> "Exercise":
        """What a process that runs a learner's code needs of this: enough to observe, not judge."""
        return Exercise(self.id, "", "", self.kind.blinded(), ())

    def observe(self, answer: Any) -> Observation:
        """Run or read an answer. Only the user's own interrupt gets out of here."""
        if answer is ... or answer is None or (isinstance(answer, str) and not answer.strip()):
            return {}
        try:
            return {"data": self.kind.observe(answer)}
        except BlankError:
            return {}
        except UnusableError as error:
            return {"unusable": str(error)}
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            return {"unusable": f"Reading your answer raised `{describe_error(error)}`."}

    def judge(self, observation: Observation) -> Result:
        """Grade an observation. This runs none of the learner's code."""
        if "data" in observation:
            verdict = self.kind.judge(observation["data"])
        elif "unusable" in observation:
            verdict = wrong(str(observation["unusable"]))
        else:
            verdict = Judgement("unanswered", 0, f"Put your answer in `{self.variable}`.")
        score = round(verdict.credit * self.points, 2)
        said = verdict.feedback, verdict.mistake, verdict.typeset, verdict.printed
        return Result(self.id, verdict.status, score, self.points, *said)


@dataclass(frozen=True)
class Chapter:
    """A chapter's exercises, in the order in which the text sets them."""

    number: int
    topic: str
    title: str
    exercises: tuple[Exercise, ...]
    #: The library functions that its exercise notebook imports for the learner.
    imports: tuple[str, ...] = ()

    @property
    def stem(self) -> str:
        """The name that the chapter's files share, such as `01-scores`."""
        return f"{self.number:02}-{self.topic}"

    @property
    def points(self) -> int:
        return sum(exercise.points for exercise in self.exercises)

    def heading(self, exercise: Exercise) -> str:
        """For example, `Exercise 1.3: Write softmax`."""
        return f"Exercise {self.number}.{self.exercises.index(exercise) + 1}: {exercise.title}"
