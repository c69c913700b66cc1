"""IPython, for the notebooks that need it. It hands each statement back to be run."""

import ast
import linecache
import re
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

from IPython.core.compilerop import CachingCompiler
from IPython.core.displayhook import DisplayHook
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from softmaxlab.running.syntax import parse

#: Nothing can be installed, and there is no screen.
_SKIPPED = ("pip", "conda", "mamba", "micromamba", "uv", "matplotlib")
#: Takes a cell's statements and their source, and what to call with each statement and its value.
Run = Callable[[list[ast.stmt], str, Callable[[ast.stmt, Any], None]], None]
_REPEATS = re.compile(r"\A((?:\s*-\w+(?:\s+\d+)?)*)")


class _Compiler(CachingCompiler):
    def ast_parse(self, source: str, filename: str = "<unknown>", symbol: str = "exec") -> Any:
        return parse(source, filename)


class _Output(DisplayHook):
    def write_output_prompt(self) -> None:
        """Values are shown with no `Out[1]:` before them."""


class ZMQInteractiveShell(InteractiveShell):
    """It has the name of ipykernel's shell, by which notebooks tell that they are in Jupyter."""

    run: Run
    failed: Callable[[BaseException], None]

    async def run_ast_nodes(self, nodes: list[ast.stmt], cell_name: str, **options: Any) -> bool:  # type: ignore[override]
        shown = options["interactivity"]

        def show(statement: ast.stmt, value: Any) -> None:
            is_last = statement is nodes[-1]
            match statement:
                case ast.Assign([ast.Name(name)]) if is_last and shown == "last_expr_or_assign":
                    self.displayhook(self.user_ns.get(name))
                case ast.Expr() if shown == "all" or (is_last and shown != "none"):
                    self.displayhook(value)

        self.run(nodes, "".join(linecache.getlines(cell_name)), show)
        return False

    def showtraceback(self, exc_tuple: Any = None, *args: Any, **kwargs: Any) -> None:
        if error := (exc_tuple or sys.exc_info())[1]:
            self.failed(error)

    def showsyntaxerror(self, *args: Any, **kwargs: Any) -> None:
        self.showtraceback()

    def showindentationerror(self) -> None:
        self.showtraceback()

    def enable_gui(self, gui: Any = None) -> None:
        """There is no window, so there is no event loop to join."""

    def run_line_magic(self, magic_name: str, line: str, _stack_depth: int = 1) -> Any:
        if magic_name in _SKIPPED:
            return None
        return super().run_line_magic(magic_name, _once(magic_name, line), _stack_depth + 1)

    def run_cell_magic(self, magic_name: str, line: str, cell: str) -> Any:
        if magic_name != "time":
            line = _once(magic_name, line)
        else:  # IPython would run the cell in one piece, and lose all that follows a failure.
            cell = f"get_ipython().run_cell({cell!r}) and None"
        return super().run_cell_magic(magic_name, line, cell)  # type: ignore[no-untyped-call]


def _once(magic_name: str, line: str) -> str:
    """`%timeit` would repeat its code for seconds on end."""
    if magic_name != "timeit":
        return line
    return "-n1 -r1 " + _REPEATS.sub(lambda found: re.sub(r"-[nr]\s*\d+", "", found[1]), line)


def start(
    module: ModuleType, run: Run, failed: Callable[[BaseException], None]
) -> ZMQInteractiveShell:
    """A shell on a notebook's namespace, which `IPython.get_ipython` then returns."""
    config = Config(
        HistoryManager={"enabled": False},
        InteractiveShell={"autoawait": False, "colors": "nocolor", "compiler_class": _Compiler},
    )
    ZMQInteractiveShell.clear_instance()
    shell: ZMQInteractiveShell = ZMQInteractiveShell.instance(
        user_module=module, config=config, displayhook_class=_Output
    )
    shell.run, shell.failed = run, failed
    return shell
