"""What went wrong in a run, whether the failing may be ours, and which names depend on it."""

import ast
import builtins
import contextlib
import dis
import re
import sys
import traceback
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from types import CodeType, ModuleType
from typing import Any, NamedTuple

from softmaxlab.running.notebook import Cell, words_in
from softmaxlab.running.syntax import NewerSyntaxError

#: A package, a file, the network, memory or the keyboard, which the learner may well have had.
_LACKING = (ImportError, OSError, MemoryError, EOFError, NewerSyntaxError)
_LACKING_WORDS = re.compile(r"was removed in|deprecated alias|new thread|event loop|stack switch")
#: Earlier NumPys had these. For the others that it has dropped, its error says so.
_GONE_FROM_NUMPY = {"math", "trapz", "in1d", "row_stack"}
_DRAWS = re.compile(r"\brandom\b(\.?\w*[.(]| import)|\bdefault_rng\(|\.rvs\(")
_LOOKS_FOR_FILES = re.compile(r"\b(open|load|loadtxt|read_\w+|glob|listdir|exists)\(|= *!")
_SEEDS = re.compile(r"\b(seed|default_rng|RandomState|Random)\(\s*[^)\s]|random_state\s*=")
_BINDS = re.compile(r"^[ \t]*(?:def +|class +)(\w+)|^(\w+)|\b(?:import|as) +(\w+)", re.MULTILINE)
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


class Mishap(NamedTuple):
    """A sentence on a statement that failed, and whether the failing may be ours."""

    text: str
    is_ours: bool
    was_stopped: bool = False
    #: The name that was not defined, if that was the error.
    undefined: str = ""


class Ran(NamedTuple):
    """One statement of a cell; or, with none, a cell that could not be parsed."""

    cell: Cell
    statement: ast.stmt | None
    code: CodeType | None
    mishap: Mishap | None

    @property
    def text(self) -> str:
        if not self.statement:
            return self.cell.source
        return "".join(self.cell.lines[self.statement.lineno - 1 : self.statement.end_lineno])


def may_be_ours(error: BaseException) -> bool:
    """Whether the same code might have worked on the learner's own computer."""
    if isinstance(error, AttributeError) and isinstance(error.obj, ModuleType):
        module = error.obj.__name__
        if module in sys.stdlib_module_names or (
            module == "numpy" and error.name in _GONE_FROM_NUMPY
        ):
            return True
    if isinstance(error, AttributeError | RuntimeError):
        return bool(_LACKING_WORDS.search(str(error.args[:1])))
    if isinstance(error, (*_LACKING, SyntaxError)):
        return isinstance(error, _LACKING)
    # A magic that fails, such as `%run` with no such file, raises no particular type.
    modules = [f.f_globals.get("__name__") for f, _ in traceback.walk_tb(error.__traceback__)]
    return any(
        str(module).startswith(("IPython.", "softmaxlab.running.shell")) for module in modules[-1:]
    )


class Causes:
    """Follows each mishap to the names whose values it may have changed."""

    def __init__(self, history: Sequence[Ran], namespace: Mapping[str, Any]) -> None:
        self._spoiled: dict[str, Mishap] = {}
        self._uses: dict[str, set[str]] = {}  # A function reads its globals when it is called.
        self._writes: dict[str, set[str]] = {}  # It may set or change some too.
        self._ever_set = set(vars(builtins))
        self._unknown: Mishap | None = None  # One that may have set any name: a lost `import *`.
        self._modules = {name for name, value in namespace.items() if type(value) is ModuleType}
        self._functions = {name for name, value in namespace.items() if callable(value)}
        cells = {ran.cell for ran in history}
        self._words, sources = words_in(cells), [cell.source for cell in cells]
        by_chance = any(map(_DRAWS.search, sources)) and not any(map(_SEEDS.search, sources))
        mishaps = [
            _reconsidered(ran.mishap, namespace) if ran.mishap else _hidden_mishap(ran, by_chance)
            for ran in history
        ]
        if any(mishaps):
            for ran, mishap in zip(history, mishaps, strict=True):
                self._follow(_effects(ran), mishap, isinstance(ran.statement, _DEFINITIONS))

    def of(self, *names: str) -> Mishap | None:
        """A mishap that these names depend on: one of ours, if there is one."""
        found = []
        for name in sorted(self._with_uses(names)):
            is_missing = name in self._words and name not in self._ever_set
            found.append(self._spoiled.get(name, self._unknown if is_missing else None))
        return _worst(found)

    def _follow(self, effects: "_Effects", mishap: Mishap | None, is_definition: bool) -> None:
        inherited = None if is_definition and not mishap else self.of(*effects.reads)
        cause = _worst(
            [inherited, mishap] if inherited and inherited.is_ours else [mishap, inherited]
        )
        changed = effects.sets | (set() if is_definition else effects.alters)
        if cause and not is_definition:
            changed = changed.union(
                *(self._writes.get(f, ()) for f in self._with_uses(effects.reads))
            )
        if mishap and mishap.was_stopped:  # It may have been filling in anything within its reach.
            changed |= self._with_uses(effects.reads) - self._functions - set(vars(builtins))
        if mishap and cause and cause.is_ours and effects.sets_unknown:
            self._unknown = self._unknown or cause
        for name in effects.sets:
            self._spoiled.pop(name, None)
            self._uses[name] = effects.reads if effects.has_functions else set()
            self._writes[name] = (
                (effects.alters | effects.sets) - {name} if is_definition else set()
            )
        self._ever_set |= effects.sets
        if cause:
            self._spoiled |= dict.fromkeys(changed - self._modules, cause)

    def _with_uses(self, names: Iterable[str]) -> set[str]:
        reached, pending = set(), list(names)
        while pending:
            if (name := pending.pop()) not in reached:
                reached.add(name)
                pending += self._uses.get(name, ())
        return reached


def _worst(mishaps: Collection[Mishap | None]) -> Mishap | None:
    return max(filter(None, mishaps), key=lambda mishap: mishap.is_ours, default=None)


def _reconsidered(mishap: Mishap, namespace: Mapping[str, Any]) -> Mishap:
    """Cells can be run in any order in Jupyter, and an earlier NumPy allows `float(np.ones(1))`."""
    if mishap.undefined in namespace:
        return Mishap(f"{mishap.text} `{mishap.undefined}` is set further down.", is_ours=True)
    return mishap._replace(is_ours=mishap.is_ours or "0-dimensional arrays" in mishap.text)


def _hidden_mishap(ran: Ran, by_chance: bool) -> Mishap | None:
    """What raised no error, and may still have gone otherwise for the learner."""
    assert ran.statement
    place = f"Line {ran.statement.lineno} of {ran.cell.name}"
    if isinstance(ran.statement, ast.Try):
        for node in ran.statement.body:
            if missing := [name for name in _imported(node) if name not in sys.modules]:
                return Mishap(f"{place} tries to import `{missing[0]}`, which is not here.", True)
    if by_chance and _DRAWS.search(ran.text):
        return Mishap(f"{place} draws random numbers with no seed.", True)
    if _LOOKS_FOR_FILES.search(ran.text):
        return Mishap(f"{place} looks for files, which may not all be here.", True)
    return None


def _imported(statement: ast.stmt) -> list[str]:
    if isinstance(statement, ast.Import):
        return [alias.name for alias in statement.names]
    return [statement.module or ""] if isinstance(statement, ast.ImportFrom) else []


@dataclass
class _Effects:
    """The global names that a statement reads, binds, and changes in place."""

    reads: set[str] = field(default_factory=set)
    sets: set[str] = field(default_factory=set)
    alters: set[str] = field(default_factory=set)
    has_functions: bool = False
    sets_unknown: bool = False


def _effects(ran: Ran) -> _Effects:
    if not (ran.statement and ran.code):
        return _Effects(sets=set(map("".join, _BINDS.findall(ran.text))), sets_unknown=True)
    effects = _Effects()
    _add_names(effects, ran.code)
    nodes = list(ast.walk(ran.statement))
    if "get_ipython" in effects.reads:  # The code under a magic is among its arguments.
        for text in (
            n.value for n in nodes if isinstance(n, ast.Constant) and type(n.value) is str
        ):
            with contextlib.suppress(SyntaxError, ValueError, RecursionError, MemoryError):
                _add_names(effects, compile(text, "", "exec"))
        effects.reads -= {"get_ipython"}
        effects.sets_unknown = True
    if "exec" in effects.reads or any(isinstance(n, ast.alias) and n.name == "*" for n in nodes):
        effects.sets_unknown = True
    effects.alters |= set(_altered(nodes)) & effects.reads
    return effects


def _add_names(effects: _Effects, code: CodeType, is_top: bool = True) -> None:
    for instruction in dis.get_instructions(code):
        if instruction.opname in ("LOAD_NAME", "LOAD_GLOBAL"):
            effects.reads.add(instruction.argval)
        elif instruction.opname == "STORE_GLOBAL" or (
            is_top and instruction.opname == "STORE_NAME"
        ):
            effects.sets.add(instruction.argval)
    for inner in (constant for constant in code.co_consts if isinstance(constant, CodeType)):
        effects.has_functions = True
        _add_names(effects, inner, is_top=False)


def _altered(nodes: Iterable[ast.AST]) -> Iterator[str]:
    """The x of `x[0] = 1`, `x.a = 1` and `x.append(1)`."""
    for node in nodes:
        match node:
            case (
                ast.Subscript(target, ctx=ast.Store())
                | ast.Attribute(target, ctx=ast.Store())
                | ast.Expr(ast.Call(ast.Attribute(target)))
            ):
                while isinstance(target, ast.Subscript | ast.Attribute):
                    target = target.value
                if isinstance(target, ast.Name):
                    yield target.id
