"""Parsing a cell that may be written for IPython, or for a newer Python than this one."""

import ast
import builtins
import keyword
import re
import sys
from collections.abc import Sequence

from softmaxlab.running.notebook import Cell

#: The page runs this version, and so may a student.
NEWEST = (3, 14)

_IPYTHON_NAMES = re.compile(r"display|get_ipython|__IPYTHON__|In|Out|_{1,3}|_i{1,3}|_i?\d+|_[iod]h")
_USES = re.compile(r"\b(IPython|_repr_[a-z]+_)\b")
_NAMED = re.compile(rf"\b({_IPYTHON_NAMES.pattern})\b|{_USES.pattern}")
#: A magic, a shell escape, a call for help, a pasted prompt, or an indented first line.
_IPYTHON_SYNTAX = re.compile(
    r"^[ \t]*([%!?/,;]|>>>|In \[)|=[ \t]*[%!]|\?[ \t]*$|\A(?:[ \t]*\n)*+[ \t]", re.MULTILINE
)
_COMMAND = re.compile(r"([a-z_]+)( +[^=,(\n].*)?")


class NewerSyntaxError(SyntaxError):
    """The code is valid, but not for this Python."""


def parse(source: str, filename: str = "<unknown>") -> ast.Module:
    try:
        return ast.parse(source, filename)
    except SyntaxError as error:
        if sys.version_info >= NEWEST:
            raise
        from softmaxlab.running.newer_syntax import with_plain_f_strings  # It is slow to load.

        if (older := with_plain_f_strings(source)) is None:
            raise
        try:
            return ast.parse(older, filename)
        except SyntaxError:
            version = "{}.{}".format(*sys.version_info)
            said = f"this seems to need a newer Python than {version} ({error.msg})"
            raise NewerSyntaxError(said, (filename, error.lineno, None, None)) from None


def needs_ipython(cells: Sequence[Cell]) -> bool:
    """IPython takes longer to load than most notebooks take to run, so it waits to be needed."""
    return any(_is_automagic(cell.source) or _uses_ipython(cell.source) for cell in cells)


def _is_automagic(source: str) -> bool:
    """A magic may leave out its `%` when it is alone in its cell, as in `cd data`."""
    found = _COMMAND.fullmatch(source.strip())
    if not found or keyword.iskeyword(found[1]) or hasattr(builtins, found[1]):
        return False
    return bool(found[2]) or found[1] in ("cd", "ls", "pwd")


def _uses_ipython(source: str) -> bool:
    has_syntax = bool(_IPYTHON_SYNTAX.search(source))
    if not has_syntax and not _NAMED.search(source):
        return False
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return has_syntax
    return bool(_USES.search(source)) or any(
        isinstance(node, ast.Name)
        and isinstance(node.ctx, ast.Load)
        and _IPYTHON_NAMES.fullmatch(node.id)
        for node in ast.walk(tree)
    )
