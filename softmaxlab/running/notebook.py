"""Reading a notebook's file. Stored outputs and metadata are never looked at."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

MAX_CELLS = 2_000
MAX_CODE = 1_000_000


class NotebookError(ValueError):
    """The file cannot be used. The message says why."""


@dataclass(frozen=True)
class Cell:
    """Code, and what messages call it: `code cell 4`, or `exercise 1.3`."""

    name: str
    source: str

    @cached_property
    def lines(self) -> list[str]:
        return self.source.splitlines(keepends=True)


def read_cells(file: str | bytes) -> list[dict[str, Any]]:
    """Each cell's `cell_type`, its `source` as one string, and any `attachments`."""
    if not file.strip():
        raise NotebookError("the file is empty")
    try:
        notebook = json.loads(file)
    except (ValueError, RecursionError) as error:
        raise NotebookError(f"it is cut short, damaged or not a notebook ({error})") from error
    try:
        cells = [
            {"cell_type": str(cell["cell_type"]), "source": "".join(cell["source"])}
            | {key: cell[key] for key in ["attachments"] if key in cell}
            for cell in notebook["cells"]
        ]
    except (KeyError, TypeError) as error:
        raise NotebookError("it is JSON, but has no cells in notebook format 4") from error
    code = [cell["source"] for cell in cells if cell["cell_type"] == "code"]
    if len(code) > MAX_CELLS or sum(map(len, code)) > MAX_CODE:
        raise NotebookError(
            f"it has over {MAX_CELLS:,} code cells or {MAX_CODE:,} characters of code"
        )
    return cells


def code_cells(file: str | bytes) -> list[Cell]:
    code = [cell["source"] for cell in read_cells(file) if cell["cell_type"] == "code"]
    return [Cell(f"code cell {number}", source) for number, source in enumerate(code, start=1)]


def words_in(cells: Iterable[Cell]) -> set[str]:
    """The names and exercise ids in the text, so that a cell with a syntax error counts too."""
    text = "\n".join(cell.source for cell in cells)
    return {*re.findall(r"\w+", text), *re.findall(r"[\w-]+", text)}
