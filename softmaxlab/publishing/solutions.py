"""The code of each worked solution, as a learner would type it."""

import ast
import json
import re
from functools import cache

from softmaxlab.checking import Chapter, Exercise
from softmaxlab.checking.form import CELL, Typed
from softmaxlab.publishing.content import ROOT


def solutions(chapter: Chapter) -> dict[str, str]:
    """For each exercise, the cell that checks its answer, up to that check."""
    return _cells(chapter.stem)


def as_typed(exercise: Exercise, cell: str) -> Typed:
    """What to put in the page's fields for a worked solution, without its working."""
    if exercise.kind.is_function:
        return {CELL: cell}
    for statement in ast.parse(cell).body:
        source = ast.get_source_segment(cell, statement) or ""
        names = {node.id for node in ast.walk(statement) if isinstance(node, ast.Name)}
        stands_alone = exercise.is_set_in(source) and names <= {exercise.variable, "np"}
        if stands_alone and CELL not in (typed := exercise.as_typed(source)):
            return {name: text.strip("\n") for name, text in typed.items()}
    return exercise.kind.typed_key() or {CELL: cell}


@cache
def _cells(stem: str) -> dict[str, str]:
    notebook = json.loads((ROOT / "solutions" / f"{stem}.ipynb").read_text("utf-8"))
    cells = ["".join(cell["source"]) for cell in notebook["cells"] if cell["cell_type"] == "code"]
    pattern = re.compile(r'(.*)^check\("([\w-]+)", \w+\)', re.DOTALL | re.MULTILINE)
    return {found[2]: found[1].strip() for cell in cells if (found := pattern.match(cell))}
