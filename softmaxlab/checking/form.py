"""The inputs in which an answer is typed in the page, and the Python that typed text stands for."""

import ast
import re
from collections.abc import Mapping
from typing import Literal, NamedTuple

#: What was typed, by the name of each field. Any kind of answer may be the one field `CELL`.
Typed = Mapping[str, str]
#: The field that holds a notebook cell's code.
CELL = "cell"


class Field(NamedTuple):
    """An input: one line, several lines, a code editor, or ticks for one or several options."""

    name: str
    widget: Literal["line", "lines", "code", "one", "several"]
    placeholder: str = ""
    label: str = ""


def as_python(typed: str) -> str:
    """Numbers as people type them, which Python would misread."""
    return typed.strip().replace("−", "-").replace("^", "**")


def as_literal(text: str) -> str:
    """Text in quotation marks: triple ones, where they keep its lines readable."""
    is_plain = not re.search(r'["\\]', text) and text.replace("\n", "").isprintable()
    return f'"""{text}"""' if "\n" in text and is_plain else repr(text)


def text_of(value: ast.expr) -> str | None:
    """The text of a string literal."""
    return value.value if isinstance(value, ast.Constant) and isinstance(value.value, str) else None


def line_of(value: ast.expr, cell: str) -> str | None:
    """An expression as it stands in a cell, if it fits on one line."""
    source = ast.get_source_segment(cell, value)
    return source if source and "\n" not in source else None
