"""Running a notebook, and reporting what it gives for each exercise as plain data."""

import contextlib
import random
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import softmaxlab
from softmaxlab.checking import Exercise, Result
from softmaxlab.checking.exercise import Observation
from softmaxlab.checking.values import describe_error
from softmaxlab.running.causes import Causes, Mishap, Ran, may_be_ours
from softmaxlab.running.interpreter import Begin, Interpreter
from softmaxlab.running.notebook import Cell

#: {"observations": one or more, of which the best counts; "doubt": why any points lost may be our
#: failing; "note": where the answer came from, if that is not plain}.
Report = dict[str, Any]
Judge = Callable[[str, Observation], Result]

_UNSET: Any = object()
#: Looking at one of these runs none of the notebook's code, so it is not a step.
_INERT = (type(None), type(...), str, int, float)


class Run(NamedTuple):
    reports: dict[str, Report]
    history: Sequence[Ran]


def run(
    cells: Sequence[Cell], exercises: Mapping[str, Exercise], begin: Begin, judge: Judge
) -> Run:
    """Run `cells` from the top. `judge` answers a notebook that looks at what `check` returned."""
    with _seeded(cells):
        return _Notebook(cells, exercises, begin, judge).run()


@contextlib.contextmanager
def _seeded(cells: Sequence[Cell]) -> Iterator[None]:
    """Make random numbers that were given no seed come out the same on every run."""
    # This is slow to load. If another library loads it, it takes its seed from `_urandom`.
    if "numpy.random" in sys.modules or any("random" in cell.source for cell in cells):
        import numpy.random

        numpy.random.seed(0)  # noqa: NPY002
    random.seed(0)
    entropy, vars(random)["_urandom"] = vars(random)["_urandom"], random.Random(0).randbytes
    try:
        yield
    finally:
        vars(random)["_urandom"] = entropy


class Verdict:
    """What `check` returns here. Few notebooks look at it, so it is fetched only when one does."""

    def __init__(self, fetch: Callable[[], Result]) -> None:
        self._fetch = fetch

    @cached_property
    def _result(self) -> Result:
        return self._fetch()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._result, name)

    def __bool__(self) -> bool:
        return self._result.passed

    def __repr__(self) -> str:
        return repr(self._result)

    def _ipython_display_(self) -> None:
        """At the end of a cell it shows nothing: the verdict is given elsewhere."""


@dataclass(frozen=True, eq=False)
class _Seen:
    """An answer as it stood at one point of the run."""

    answer: Any
    observation: Observation
    cell: str
    doubt: str = ""
    #: It only called on something that a later cell defines.
    is_early: bool = False


@dataclass
class _Trail:
    """The values that one exercise's variable has had."""

    latest: Any = _UNSET
    #: The last answer that a cell left in it, and the one before that, if an error came between.
    left: _Seen | None = None
    displaced: _Seen | None = None
    checked: _Seen | None = None
    #: The last other value that was given to `check`.
    tried: _Seen | None = None
    borrowing: _Seen | None = None
    stopped: list[_Seen] = field(default_factory=list)


class _Notebook:
    def __init__(
        self, cells: Sequence[Cell], exercises: Mapping[str, Exercise], begin: Begin, judge: Judge
    ) -> None:
        self._cells, self._exercises, self._begin, self._judge = cells, exercises, begin, judge
        self._interpreter = Interpreter(cells, begin, self._on_failure)
        self._has_failed = False  # In the cell that is running.
        self._namespace = self._interpreter.namespace
        self._trails = {name: _Trail() for name in exercises}

    def run(self) -> Run:
        vars(softmaxlab).update(check=self._check, hint=lambda exercise_id: "")
        history = self._interpreter.history
        for cell in self._cells:
            self._has_failed = False
            self._interpreter.run(cell)
            self._note_answers()
        self._interpreter.run(Cell("the end", ""))
        causes = Causes(history, self._namespace)
        return Run({e.id: self._report(e, causes) for e in self._exercises.values()}, history)

    def _check(self, exercise_id: str, answer: Any) -> Verdict:
        if not (exercise := self._exercises.get(exercise_id)):
            raise ValueError(f"There is no exercise {exercise_id!r}.")
        seen, trail = self._observe(exercise, answer), self._trails[exercise_id]
        if seen.observation and answer is not self._namespace.get(exercise.variable, _UNSET):
            trail.tried = seen
        elif "data" in seen.observation:
            trail.checked = seen
        return Verdict(lambda: self._judge(exercise.id, seen.observation))

    def _on_failure(self) -> None:
        if not self._has_failed:
            self._note_answers()
        self._has_failed = True

    def _note_answers(self) -> None:
        for exercise in self._exercises.values():
            self._note_answer(exercise)

    def _note_answer(self, exercise: Exercise) -> None:
        trail, answer = self._trails[exercise.id], self._namespace.get(exercise.variable, _UNSET)
        if answer is trail.latest or answer is _UNSET:
            return
        trail.latest, seen = answer, trail.checked
        if not seen or seen.answer is not answer:
            seen = self._observe(exercise, answer)
        if "data" in seen.observation:
            trail.left, trail.displaced = seen, trail.left if self._has_failed else None

    def _report(self, exercise: Exercise, causes: Causes) -> Report:
        trail, name = self._trails[exercise.id], exercise.variable
        last = self._observe(exercise, self._namespace.get(name))
        note = ""  # On a private exercise, only the first that is counted can earn a mark.
        if "data" in last.observation:
            # A later cell may reuse a function's name, or a helper's, or change a list in place.
            before = [s for s in (trail.checked, trail.left) if s]
            same = [s for s in before if exercise.kind.is_function or s.answer is last.answer]
            # Jupyter would have stopped at an error, and kept the answer from before it.
            counted = [*same, last, trail.displaced]
        elif earlier := trail.checked or trail.left:
            counted = [earlier, trail.left]
            note = f"`{name}` holds no answer at the end, so its value in {earlier.cell} counts."
        elif trail.tried and not last.observation:
            counted = [trail.tried]
            note = f"`{name}` holds no answer, so what {trail.tried.cell} checks counts."
        else:
            counted = [last]
        seen = [s for s in counted if s]
        seen = [s for s in seen if not s.is_early] or seen
        observations: list[Observation] = []
        for each in seen:
            if each.observation not in observations:
                observations.append(each.observation)

        cause = causes.of(name, *(self._names_of(trail.tried) if trail.tried in seen else ()))
        if observations == [{}] and (why := self._why_missing(exercise, cause)):
            observations = [{"unusable": why}]
        doubts = [*(s.doubt for s in (*seen, last)), cause.text if cause and cause.is_ours else ""]
        return {"observations": observations, "doubt": next(filter(None, doubts), ""), "note": note}

    def _names_of(self, seen: _Seen | None) -> list[str]:
        return [name for name, value in self._namespace.items() if seen and value is seen.answer]

    def _why_missing(self, exercise: Exercise, cause: Mishap | None) -> str:
        if cause:
            return cause.text
        if exercise.variable in self._namespace:
            return ""
        cells = {cell.name for cell in self._cells if exercise.check_line in cell.source}
        own = [ran for ran in self._interpreter.history if ran.cell.name in cells]
        for ran in own:
            if ran.statement is None and ran.mishap:
                return ran.mishap.text
            if name := getattr(ran.statement, "name", ""):
                return f"Your code defines `{name}`, and the answer must be `{exercise.variable}`."
        return f"Your code does not set `{exercise.variable}`." if own[1:] else ""

    def _observe(self, exercise: Exercise, answer: Any) -> _Seen:
        step, trail = self._interpreter.step(exercise.id), self._trails[exercise.id]
        if type(answer) in _INERT:
            return _Seen(answer, exercise.observe(answer), step[0])
        if how := self._begin(step):
            said = f"`{exercise.variable}` {how}."
            trail.stopped.append(_Seen(answer, {"unusable": said}, step[0], said))
        errors: list[BaseException] = []

        def watched(*arguments: Any) -> Any:
            try:
                return answer(*arguments)
            except BaseException as error:
                errors.append(error)
                raise

        seen = next((seen for seen in trail.stopped if seen.answer is answer), None)
        if not seen:
            is_function = exercise.kind.is_function and callable(answer)
            observation = exercise.observe(watched if is_function else answer)
            ours = [f"It raised `{describe_error(e)}`." for e in errors if may_be_ours(e)]
            is_early = any(isinstance(error, NameError) for error in errors)
            seen = _Seen(answer, observation, step[0], "".join(ours[:1]), is_early)
            if is_function and observation.get("data", {}).get("borrowed"):
                trail.borrowing = seen
            elif trail.borrowing and trail.borrowing.answer is answer:  # A cache would hide it.
                seen = replace(trail.borrowing, doubt="Later on, it stops calling the library.")
        self._begin(self._interpreter.step())
        return seen
