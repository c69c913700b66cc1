"""Running cells as Jupyter does, but a statement at a time, so that a failure costs no others."""

import __future__

import ast
import codeop
import inspect
import linecache
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from types import CodeType, ModuleType
from typing import TYPE_CHECKING, Any

from softmaxlab.checking.values import describe_error, line_of_error
from softmaxlab.running.causes import Mishap, Ran, may_be_ours
from softmaxlab.running.notebook import Cell
from softmaxlab.running.syntax import needs_ipython, parse

if TYPE_CHECKING:
    import asyncio

#: A cell's name; a statement's place in it, or "" for reading the cell; and an exercise's id, if
#: its answer is being tried.
Step = tuple[str, str, str]
#: Announces a step. If it had to be stopped in an earlier run, returns how, and it is skipped.
Begin = Callable[[Step], str]

_READS_ANNOTATIONS = re.compile(r"__annotations__|\b(signature|fields|getfullargspec)\(")


class Interpreter:
    """A notebook's namespace, and the `history` of what has run in it.

    `on_failure` is called after a statement fails, where Jupyter would have left the cell.
    """

    def __init__(self, cells: Sequence[Cell], begin: Begin, on_failure: Callable[[], None]) -> None:
        self._begin, self._on_failure = begin, on_failure
        self._cell = Cell("", "")
        self._path: list[int] = []  # A magic such as `%%time` has statements inside a statement.
        self._shown: Mishap | None = None  # An error that IPython caught.
        self.history: list[Ran] = []
        sys.modules["__main__"] = module = ModuleType("__main__")
        self.namespace = vars(module)

        self._compile = codeop.Compile()  # It remembers each `from __future__`.
        self._compile.flags |= ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        # From Python 3.14, a type hint is not evaluated until something reads it.
        if not any(_READS_ANNOTATIONS.search(cell.source) for cell in cells):
            self._compile.flags |= __future__.annotations.compiler_flag
        self._shell = None
        if needs_ipython(cells):
            from softmaxlab.running import shell

            self._shell = shell.start(module, self._run_statements, self._ipython_failed)

    def step(self, exercise_id: str = "") -> Step:
        return self._cell.name, ".".join(map(str, self._path)), exercise_id

    def run(self, cell: Cell) -> None:
        self._cell = cell
        linecache.cache[self._filename] = (len(cell.source), None, cell.lines, self._filename)
        mishap = self._stopped(self._begin(self.step()), 1)
        if mishap := mishap or self._parse_and_run(cell.source):
            self.history.append(Ran(cell, None, None, mishap))
        if pyplot := sys.modules.get("matplotlib.pyplot"):  # Jupyter starts each cell with none.
            pyplot.close("all")

    def _parse_and_run(self, source: str) -> Mishap | None:
        """Returns what kept the cell from being parsed."""
        if self._shell:
            self._shell.run_cell(source, store_history=True)  # type: ignore[no-untyped-call]
            mishap, self._shown = self._shown, None
            return mishap
        try:
            statements = parse(source).body
        except Exception as error:
            return self._mishap(error, 1)
        self._run_statements(statements, source, lambda statement, value: None)
        return None

    @property
    def _filename(self) -> str:
        return f"<cell {self._cell.name}>"

    def _run_statements(
        self, statements: list[ast.stmt], source: str, show: Callable[[ast.stmt, Any], None]
    ) -> None:
        """Run what `source` was parsed to, and `show` each statement's value."""
        shift = self._shift(source)
        self._path.append(0)
        for statement in _with_imports_apart(statements):
            self._path[-1] += 1
            self._run_statement(
                ast.increment_lineno(statement, shift) if shift else statement, show
            )
        self._path.pop()
        if self._path:  # The statement around these goes on.
            self._begin(self.step())

    def _shift(self, source: str) -> int:
        """How many lines IPython took from the top of the cell: blank ones, and a cell magic."""
        if not self._shell or source.startswith("get_ipython().run_cell_magic("):
            return 0
        return max(0, self._cell.source.rstrip().count("\n") - source.rstrip().count("\n"))

    def _run_statement(self, statement: ast.stmt, show: Callable[[ast.stmt, Any], None]) -> None:
        code, before = None, len(self.history)
        mishap = self._stopped(self._begin(self.step()), statement.lineno)
        try:
            code = self._compiled(statement)
            if not mishap:
                show(statement, self._evaluate(code))
        except BaseException as error:
            mishap = self._mishap(error, statement.lineno)
        mishap, self._shown = mishap or self._shown, None
        if mishap or len(self.history) == before:  # Otherwise its own statements tell its story.
            self.history.append(Ran(self._cell, statement, code, mishap))
        if mishap:
            self._on_failure()

    def _compiled(self, statement: ast.stmt) -> CodeType:
        tree: Any = ast.Module([statement], [])
        if isinstance(statement, ast.Expr):
            tree = ast.Expression(statement.value)
        return self._compile(tree, self._filename, "exec" if type(tree) is ast.Module else "eval")

    def _evaluate(self, code: CodeType) -> Any:
        if not code.co_flags & inspect.CO_COROUTINE:
            try:
                return eval(code, self.namespace)
            except RuntimeError as error:  # In Jupyter, one is always running.
                if "no running event loop" not in str(error):
                    raise

        async def in_loop() -> Any:
            value = eval(code, self.namespace)
            return await value if code.co_flags & inspect.CO_COROUTINE else value

        return self._loop.run_until_complete(in_loop())

    @cached_property
    def _loop(self) -> "asyncio.AbstractEventLoop":
        import asyncio  # It is slow to load, and seldom needed.

        try:
            return asyncio.get_event_loop()
        except RuntimeError:
            asyncio.set_event_loop(loop := asyncio.new_event_loop())
            return loop

    def _ipython_failed(self, error: BaseException) -> None:
        self._shown = self._mishap(error, 1)

    def _mishap(self, error: BaseException, line: int) -> Mishap:
        sys.last_type, sys.last_value, sys.last_traceback = type(error), error, error.__traceback__
        inner = line_of_error(error)
        if isinstance(error, SyntaxError) and not inner:
            line = error.lineno or line
        here = f"line {line} of {self._cell.name}"
        cause = f"`{describe_error(error)}`" + (f", at {inner}" if inner not in ("", here) else "")
        said = f"{here.capitalize()} stopped at an error: {cause}."
        undefined = error.name if isinstance(error, NameError) else None
        return Mishap(said, may_be_ours(error), undefined=undefined or "")

    def _stopped(self, how: str, line: int) -> Mishap | None:
        said = f"Line {line} of {self._cell.name} {how}, and was skipped."
        return Mishap(said, is_ours=True, was_stopped=True) if how else None


def _with_imports_apart(statements: Sequence[ast.stmt]) -> Iterator[ast.stmt]:
    """`import torch, numpy` as two statements."""
    for statement in statements:
        if isinstance(statement, ast.Import):
            for name in statement.names:
                yield ast.copy_location(ast.Import([name]), statement)
        elif isinstance(statement, ast.ImportFrom):
            for name in statement.names:
                single = ast.ImportFrom(statement.module, [name], statement.level)
                yield ast.copy_location(single, statement)
        else:
            yield statement
