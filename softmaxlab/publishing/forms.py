"""The HTML that the page's scripts turn into places to answer, and into a record of progress."""

import html
import json

from softmaxlab.checking import Chapter, Exercise
from softmaxlab.problems import chapter_of
from softmaxlab.publishing import solutions


def answer(exercise: Exercise) -> str:
    kind, chapter = exercise.kind, chapter_of(exercise)
    worked = solutions.solutions(chapter)[exercise.id]
    described = {
        **_described(exercise, chapter),
        "heading": chapter.heading(exercise),
        "variable": exercise.variable,
        "stub": exercise.stub,
        "fields": [field._asdict() for field in kind.fields()],
        "needsChecker": kind.needs_checker,
        "solution": solutions.as_typed(exercise, worked),
        "hasWorking": "cell" in exercise.as_typed(worked),
    }
    return f'<div class="answer" data-exercise="{html.escape(json.dumps(described))}"></div>'


def progress(chapter: Chapter) -> str:
    items = "".join(
        f'<li data-exercise="{html.escape(json.dumps(_described(e, chapter)))}">'
        f'<a href="{chapter.stem}.html#exercise-{e.id}">'
        f"{html.escape(chapter.heading(e).removeprefix('Exercise '))}</a></li>"
        for e in chapter.exercises
    )
    title = html.escape(f"{chapter.number}. {chapter.title}")
    return f'<details class="progress-of"><summary>{title}</summary><ul>{items}</ul></details>'


def _described(exercise: Exercise, chapter: Chapter) -> dict[str, object]:
    return {
        "id": exercise.id,
        "points": exercise.points,
        "chapter": chapter.number,
        "stem": chapter.stem,
    }
