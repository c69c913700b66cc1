"""What runs in the reader's browser. It marks the very notebook that they would download.

The page stores a record for each exercise: `answer` is what was typed, and `result` is what it
earned. One more record, for the chapter, holds the layout of a notebook that was loaded.
"""

import contextlib
import hashlib
import io
import json
import re
import sys
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

from softmaxlab.checking import Chapter, Exercise, Result
from softmaxlab.checking.exercise import Observation
from softmaxlab.checking.form import CELL, Typed
from softmaxlab.checking.printed import Printed
from softmaxlab.problems import CHAPTERS, EXERCISES
from softmaxlab.publishing import page_notebook, worksheets
from softmaxlab.publishing.fresh_start import undone_afterwards
from softmaxlab.running import answers, marking
from softmaxlab.running.causes import Mishap
from softmaxlab.running.interpreter import Step
from softmaxlab.running.notebook import Cell, words_in

Record = Mapping[str, Any]
#: The key of the chapter's own record.
NOTEBOOK = "notebook"
#: The packages that the page fetches when they are first imported, and the file that has each.
BUNDLES = {"sympy": "sympy", "mpmath": "sympy", "IPython": "ipython"}

_DEFINED = re.compile(r"^def +(\w+)|^(\w+) *=", re.MULTILINE)
#: What to add where one of the page's limits may have cost the mark.
_ADVICE = {
    "ran for more than": "Look for a loop that never ends.",
    "is set further down": "Answers run in the order of the exercises.",
    r"(NotFound|Import|OS|EOF|Runtime)Error|tries to import": (
        "This page has only NumPy, SymPy and Python's own library, with no files, threads, network "
        "or keyboard. To use more, download the notebook."
    ),
}
_UNREAD = (
    "I could not read that{}. Write a decimal with a point, and any list with commas. Python such "
    "as `np.log(2) / 3` works too."
)


class Work:
    """A reader's work on one chapter."""

    def __init__(self, number: int, records: Mapping[str, Record]) -> None:
        self._chapter = next(chapter for chapter in CHAPTERS if chapter.number == number)
        self._records = records
        self._answers: dict[str, Typed] = {
            e.id: records.get(e.id, {}).get("answer", {}) for e in self._chapter.exercises
        }
        self._loaded = records.get(NOTEBOOK, {}).get("answer", {}).get("cells")
        self._layout = page_notebook.completed(self._chapter, self._answers, self._loaded)

    def download(self) -> str:
        cells = worksheets.filled(self._chapter, self._layout, self._answers)
        return json.dumps(worksheets.notebook(cells), indent=1)

    def load(self, file: str) -> dict[str, Any]:
        return asdict(page_notebook.load(self._chapter, file, self._answers, self._loaded))

    def mark(
        self,
        asked: Collection[str],
        stopped: Sequence[Sequence[str]],
        announce: Callable[[Step | None], object],
    ) -> dict[str, Any]:
        """New results: for the exercises `asked`, and for any others that those have changed.

        `stopped` has each step that the page had to stop in earlier tries, followed by how.
        """
        run = _Run(self._chapter, self._cells(), [*self._remembered(asked), *stopped], announce)
        results = {}
        for e in self._chapter.exercises:
            before, seen = self._records.get(e.id, {}).get("result"), run.digest(e)
            if before:
                is_due = before.get("seen") != seen
            else:  # An answer that has not been checked is left alone. Another's code may set one.
                is_set = run.reports[e.id]["observations"] != [{}]
                is_due = is_set and e.is_blank(self._answers[e.id])
            if e.id in asked or is_due:
                results[e.id] = run.result(e, self._answers[e.id]) | {"seen": seen}
        if self._loaded:
            results[NOTEBOOK] = run.other_cells()
        return results

    def _remembered(self, asked: Collection[str]) -> list[list[str]]:
        """The steps that were stopped before, in answers that use nothing from those `asked`."""
        code = "\n".join(self._answers.get(name, {}).get(CELL, "") for name in asked)
        defined = set(map("".join, _DEFINED.findall(code)))
        return [
            step
            for name, record in self._records.items()
            if name not in asked
            and defined.isdisjoint(re.findall(r"\w+", record["answer"].get(CELL, "")))
            for step in record.get("result", {}).get("stopped", ())
        ]

    def _cells(self) -> list[Cell]:
        cells, own = [], 0
        layout = [cell for cell in self._layout if "question" not in cell]  # Those need SymPy.
        filled = worksheets.filled(self._chapter, layout, self._answers)
        for at, (placed, cell) in enumerate(zip(layout, filled, strict=True)):
            own += placed.get("own", False)
            if "exercise" in placed:
                name = _cell_name(self._chapter, EXERCISES[placed["exercise"]])
            else:
                name = f"your cell {own}" if placed.get("own") else f"the notebook's cell {at + 1}"
            if cell["cell_type"] == "code":
                cells.append(Cell(name, cell["source"]))
        return cells


def _cell_name(chapter: Chapter, exercise: Exercise) -> str:
    return chapter.heading(exercise).partition(":")[0].lower()


class _Run(io.TextIOBase):
    """One run of a chapter's cells. It is also their output, which it sorts by cell."""

    def __init__(
        self,
        chapter: Chapter,
        cells: Sequence[Cell],
        stopped: Sequence[Sequence[str]],
        announce: Callable[[Step | None], object],
    ) -> None:
        self._names = {e.id: _cell_name(chapter, e) for e in chapter.exercises}
        self._stopped = {(cell, place, name): how for cell, place, name, how in stopped}
        self._announce, self._current = announce, ""
        self._printed: dict[str, Printed] = defaultdict(Printed)
        words = words_in(cells)
        exercises = {n: e for n, e in EXERCISES.items() if n in self._names or n in words}
        with (
            undone_afterwards(words),
            contextlib.redirect_stdout(self),
            contextlib.redirect_stderr(self),
        ):
            run = answers.run(cells, exercises, self._begin, _judge)
        announce(None)
        self.reports = run.reports
        checks = {e.check_line for e in chapter.exercises}
        self._mishaps: dict[str, list[Mishap]] = defaultdict(list)
        for ran in run.history:
            if ran.mishap and (ran.text.strip() not in checks or ran.mishap.was_stopped):
                self._mishaps[ran.cell.name].append(ran.mishap)

    def write(self, text: str) -> int:
        return self._printed[self._current].write(text)

    def _begin(self, step: Step) -> str:
        self._current = step[0]
        self._announce(step)
        return self._stopped.get(step, "")

    def digest(self, exercise: Exercise) -> str:
        """It changes with anything that the exercise's result is made from."""
        made_from = self.reports[exercise.id], self._shown(self._names[exercise.id])
        return hashlib.sha256(json.dumps(made_from).encode()).hexdigest()[:16]

    def result(self, exercise: Exercise, typed: Typed) -> dict[str, Any]:
        result = marking.mark(exercise.id, self.reports[exercise.id], _judge)
        shown = self._shown(name := self._names[exercise.id])
        if result.status == "unanswered":
            has_dots = "..." in "".join(typed.values())
            said = "Put your answer in place of `...`." if has_dots else "Give an answer first."
            result = replace(result, feedback=said)
        elif (doubt := self.reports[exercise.id]["doubt"]) and not result.passed:
            advice = [said for cause, said in _ADVICE.items() if re.search(cause, doubt)]
            result = replace(result, feedback=" ".join([result.feedback, *advice]))
        elif CELL not in typed and self._mishaps[name] and not result.passed:
            undefined = self._mishaps[name][0].undefined
            said = _UNREAD.format(f": I do not know `{undefined}`" if undefined else "")
            result, shown["notes"] = replace(result, feedback=said), []
        return asdict(result) | {
            "heading": result.heading,
            "notes": [note for note in shown["notes"] if note not in result.feedback],
            "printed": "\n".join(filter(None, [shown["printed"], result.printed])),
            "stopped": self._stopped_in({name}),
        }

    def other_cells(self) -> dict[str, Any]:
        names = {*self._printed, *self._mishaps} - set(self._names.values())
        shown = {name: self._shown(name) for name in names}
        return {"cells": shown, "stopped": self._stopped_in(names)}

    def _shown(self, cell: str) -> dict[str, Any]:
        notes = [mishap.text for mishap in self._mishaps[cell][:3]]
        return {"printed": self._printed[cell].text, "notes": notes}

    def _stopped_in(self, cells: Collection[str]) -> list[list[str]]:
        """These are stored, so that checking another exercise does not wait for them again."""
        return [
            [*step, how]
            for step, how in self._stopped.items()
            if self._names.get(step[2], step[0]) in cells
        ]


def _judge(exercise_id: str, observation: Observation) -> Result:
    return EXERCISES[exercise_id].judge(observation)


class _Wanted:
    """The last of Python's finders of modules. It notes each bundle that nothing else found."""

    def __init__(self) -> None:
        self.bundles: list[str] = []

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if name in BUNDLES:
            self.bundles.append(BUNDLES[name])


def serve(request: str, announce: Callable[[str], object]) -> str:
    """Answer one message from the page, in JSON. If it `needs` a bundle, the page asks again."""
    task, chapter, records, *arguments = json.loads(request)
    if task == "mark":
        arguments.append(lambda step: announce(json.dumps(step)))
    sys.meta_path.append(wanted := _Wanted())
    try:
        reply = {"value": getattr(Work(chapter, records), task)(*arguments)}
    except (ValueError, ImportError) as error:
        reply = {"error": str(error)}
    finally:
        sys.meta_path.remove(wanted)
    return json.dumps({"needs": wanted.bundles[0]} if wanted.bundles else reply)
