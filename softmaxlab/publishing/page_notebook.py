"""A reader's answers in the page, as a notebook and back. Nothing here runs their code."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from softmaxlab.checking import Chapter, Exercise
from softmaxlab.checking.form import Typed
from softmaxlab.publishing import worksheets
from softmaxlab.publishing.worksheets import Layout
from softmaxlab.running.notebook import NotebookError, read_cells


@dataclass(frozen=True)
class Loaded:
    answers: dict[str, Typed]
    #: The whole notebook, in its own order. The cells that the reader added are marked "own".
    layout: Layout
    #: How many answers and cells in the page it would take the place of.
    replaces: int


def completed(chapter: Chapter, answers: Mapping[str, Typed], layout: Layout | None) -> Layout:
    """A loaded notebook, with a place for each answer that it has none for; or else the handout."""
    if not layout:
        return worksheets.layout(chapter)
    placed = {cell.get("exercise") for cell in layout}
    added = [
        cell
        for e in chapter.exercises
        if e.id not in placed and not e.is_blank(answers.get(e.id, {}))
        for cell in worksheets.section(e)
    ]
    imports = worksheets.code(worksheets.preamble(chapter))
    return [imports, *layout, *added] if added and imports not in layout else [*layout, *added]


def load(chapter: Chapter, file: str, held: Mapping[str, Typed], before: Layout | None) -> Loaded:
    """Take a notebook apart. `held` and `before` are the page's answers and layout."""
    try:
        layout = read_cells(file.removeprefix("\ufeff"))
    except NotebookError as error:
        raise ValueError(f"That file cannot be loaded: {error}.") from None
    handout = worksheets.filled(chapter, worksheets.layout(chapter), {})
    given = {cell["source"].removeprefix("# ") for cell in handout}
    given |= {e.check_line for e in chapter.exercises}
    owners = [_owner(chapter, c["source"]) if c["cell_type"] == "code" else None for c in layout]

    answers, replaces = {}, 0
    for exercise in chapter.exercises:
        own = [at for at, owner in enumerate(owners) if owner is exercise]
        texts = {at: _without_check(exercise, layout[at]["source"]) for at in own}
        if (at := _answer_cell(exercise, texts)) is None:
            continue
        layout[at] = {"exercise": exercise.id, "check": texts[at] != layout[at]["source"]}
        typed = held.get(exercise.id, {})
        if texts[at].strip() != exercise.stub:
            loaded = exercise.as_typed(texts[at])
            is_same = exercise.as_cell(typed) in (texts[at], exercise.as_cell(loaded))
            answers[exercise.id] = typed if is_same else loaded
            replaces += not is_same and not exercise.is_blank(typed)
    if not answers:
        raise ValueError(f"That notebook holds no answers for chapter {chapter.number}.")

    for cell in layout:
        if cell.get("source", "").strip() and cell["source"].removeprefix("# ") not in given:
            cell["own"] = True
    replaces += sum(cell.get("own", False) and cell not in layout for cell in before or ())
    return Loaded(answers, layout, replaces)


def _owner(chapter: Chapter, source: str) -> Exercise | None:
    """The exercise whose check ends a cell, or else the first whose answer it sets."""
    checked = (e for e in chapter.exercises if _without_check(e, source) != source)
    return next(checked, None) or next((e for e in chapter.exercises if e.is_set_in(source)), None)


def _without_check(exercise: Exercise, source: str) -> str:
    body, _, last = source.rstrip().rpartition("\n")
    return re.sub(r"\r?\n?\r?\Z", "", body, count=1) if last == exercise.check_line else source


def _answer_cell(exercise: Exercise, texts: Mapping[int, str]) -> int | None:
    """Of an exercise's cells, the last that sets it; or has unfinished code; or is still blank."""
    cells: Sequence[int] = [at for at in reversed(list(texts)) if texts[at].strip()]
    return max(
        cells,
        key=lambda at: (texts[at].strip() != exercise.stub, exercise.is_set_in(texts[at])),
        default=None,
    )
