"""The notebook in which a learner answers a chapter's exercises."""

import inspect
from collections.abc import Mapping
from typing import Any

from softmaxlab.checking import Chapter, Exercise
from softmaxlab.checking.form import Typed

#: A notebook's cells. One that holds an answer is only {"exercise": its id, "check": whether the
#: cell ends by checking it}. One that asks is {"question": its id, "hints": whether they follow}.
Layout = list[dict[str, Any]]

METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "file_extension": ".py", "pygments_lexer": "ipython3"},
}

_OPENING = """\
# Exercises for chapter {chapter.number}: {chapter.title}

There are {count} exercises, worth {chapter.points} points. Run the first cell. Then, in each \
exercise, replace `...` with your answer and run its cell"""
_CHECKED = """: `check` says whether you are right, and if not, why. Try as often as you like.

If you are stuck, remove the `#` before `hint` and run that cell; run it again for the next hint. \
Hints cost nothing."""
_PRIVATE = ". These exercises have no `check`: they are marked after you hand in."
_CLOSING = """

Add any cells you like, but keep the names of the answers, because grading goes by them. Grading \
runs the saved notebook afresh from top to bottom, so finish with *Restart Kernel and Run All \
Cells*, and save."""


def worksheet(chapter: Chapter, private: bool = False) -> dict[str, Any]:
    """A blank notebook. A private one has its hints written out, and no `check`."""
    return notebook(filled(chapter, layout(chapter, private), {}))


def layout(chapter: Chapter, private: bool = False) -> Layout:
    opening = _OPENING.format(chapter=chapter, count=len(chapter.exercises))
    return [
        _markdown(opening + (_PRIVATE if private else _CHECKED) + _CLOSING),
        code(preamble(chapter, private)),
        *(cell for e in chapter.exercises for cell in section(e, private)),
    ]


def section(exercise: Exercise, private: bool = False) -> Layout:
    cells: Layout = [
        {"question": exercise.id, "hints": private},
        {"exercise": exercise.id, "check": not private},
    ]
    return cells if private else [*cells, code(f'# hint("{exercise.id}")')]


def filled(chapter: Chapter, cells: Layout, answers: Mapping[str, Typed]) -> Layout:
    """The cells, with each question and answer written out."""
    exercises = {exercise.id: exercise for exercise in chapter.exercises}

    def written(cell: dict[str, Any]) -> dict[str, Any]:
        if e := exercises.get(cell.get("question", "")):
            question = f"## {chapter.heading(e)} ({e.worth})\n\n{e.wording}"
            return _markdown(question + _hints(e) if cell["hints"] else question)
        if e := exercises.get(cell.get("exercise", "")):
            source = e.as_cell(answers.get(e.id, {}))
            return code(f"{source}\n\n{e.check_line}" if cell["check"] else source)
        return cell

    return list(map(written, cells))


def notebook(cells: Layout) -> dict[str, Any]:
    blank: dict[str, Any] = {"execution_count": None, "outputs": []}
    return {
        "cells": [
            {"id": f"cell-{at}", "metadata": {}}
            | {key: value for key, value in cell.items() if key != "own"}
            | (blank if cell["cell_type"] == "code" else {})
            for at, cell in enumerate(cells)
        ],
        "metadata": METADATA,
        "nbformat": 4,
        "nbformat_minor": 5,
    }


def preamble(chapter: Chapter, private: bool = False) -> str:
    """The imports that a chapter's answers can count on."""
    names = chapter.imports if private else ("check", "hint", *chapter.imports)
    imports = "import numpy as np\n\nimport softmaxlab"
    return f"{imports}\nfrom softmaxlab import {', '.join(names)}" if names else imports


def code(source: str) -> dict[str, Any]:
    return {"cell_type": "code", "source": source}


def _markdown(source: str) -> dict[str, Any]:
    return {"cell_type": "markdown", "source": source}


def _hints(exercise: Exercise) -> str:
    return "".join(
        f"\n\n<details><summary>Hint {number}</summary>\n\n{inspect.cleandoc(hint)}\n\n</details>"
        for number, hint in enumerate(exercise.hints, start=1)
    )
