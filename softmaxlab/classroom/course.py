"""The exercises that can be graded: the book's, and any from an instructor's own modules."""

import keyword
import pickle
import runpy
import sys
import traceback
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import softmaxlab
from softmaxlab.checking import Chapter, Exercise
from softmaxlab.checking.kind import FaultyKeyError, Kind
from softmaxlab.checking.values import describe_error
from softmaxlab.classroom.errors import ClassroomError
from softmaxlab.problems import CHAPTERS


class Course:
    """The book's chapters, then the `CHAPTER` of each private module."""

    def __init__(self, modules: Sequence[Path] = ()) -> None:
        self.modules = tuple(modules)
        self.private = [_load(path) for path in modules]
        chapters = [*CHAPTERS, *self.private]
        self.chapters = {chapter.number: chapter for chapter in chapters}
        self.exercises = {e.id: e for chapter in chapters for e in chapter.exercises}
        self.private_ids = {e.id for chapter in self.private for e in chapter.exercises}

        for number, count in Counter(chapter.number for chapter in chapters).items():
            if count > 1:
                raise ClassroomError(
                    f"two chapters have the number {number}; number yours from 101"
                )
        names = Counter(e.variable for chapter in chapters for e in chapter.exercises)
        for name, count in names.items():
            if count > 1 or name in softmaxlab.__all__:
                raise ClassroomError(f"the name {name} is already taken; change that exercise's id")
            if not name.isidentifier() or keyword.iskeyword(name):
                raise ClassroomError(f"{name} cannot be a variable; change that exercise's id")

    def numbered(self, numbers: Sequence[int]) -> list[Chapter]:
        if missing := [number for number in numbers if number not in self.chapters]:
            known = ", ".join(map(str, self.chapters))
            raise ClassroomError(f"there is no chapter {missing[0]}; there are {known}")
        return [self.chapters[number] for number in sorted(set(numbers))]

    def with_fresh_inputs(self, seed: int) -> dict[str, Exercise]:
        return {
            name: replace(exercise, kind=exercise.kind.with_fresh_inputs(seed))
            for name, exercise in self.exercises.items()
        }


def checked(modules: Sequence[Path]) -> Course:
    """A course whose private keys have all been tried, so that none fails halfway through."""
    course = Course(modules)
    faults = [
        fault
        for path, chapter in zip(modules, course.private, strict=True)
        for exercise in chapter.exercises
        if (fault := _fault(path, exercise))
    ]
    if faults:
        raise ClassroomError("\n".join(faults))
    return course


def siblings(module: Path) -> list[Path]:
    """The files that a loaded private module has imported from its own folder."""
    folder = module.resolve().parent
    files = []
    for name, loaded in list(sys.modules.items()):
        file = Path(getattr(loaded, "__file__", None) or "")
        stem = folder.joinpath(*name.split("."))
        if file in (stem.with_suffix(".py"), stem / "__init__.py"):
            files.append(file)
    return sorted(file for file in files if folder / "softmaxlab" not in file.parents)


def _load(path: Path) -> Chapter:
    if (folder := str(path.resolve().parent)) not in sys.path:
        sys.path.append(folder)  # It may import the files beside it.
    try:
        chapter = runpy.run_path(str(path)).get("CHAPTER")
    except Exception as error:
        raise ClassroomError(f"{_place(path, error)}: {describe_error(error)}") from error
    exercises = chapter.exercises if isinstance(chapter, Chapter) else ()
    is_listed = isinstance(exercises, Sequence) and all(isinstance(e, Exercise) for e in exercises)
    if not (isinstance(chapter, Chapter) and exercises and is_listed):
        raise ClassroomError(
            f"{path} must set CHAPTER to a Chapter with a tuple of exercises, as in (first,)"
        )
    return chapter


def _fault(path: Path, exercise: Exercise) -> str:
    try:
        if not 0 <= exercise.points < float("inf"):
            raise FaultyKeyError(f"it is worth {exercise.points} points")
        if isinstance(exercise.hints, str):
            raise FaultyKeyError('its hints must be a tuple, as in ("One hint.",)')
        if not isinstance(exercise.kind, Kind):
            raise FaultyKeyError("its key must be a kind of answer, as in Number(0.84, 0.01)")
        exercise.kind.verify()
        exercise.kind.instructions(exercise.variable)
        pickle.dumps(exercise.blinded())
    except FaultyKeyError as error:
        return f"{path}, exercise {exercise.id}: {error}"
    except Exception as error:
        return f"{_place(path, error)}, exercise {exercise.id}: {describe_error(error)}"
    return ""


def _place(path: Path, error: Exception) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == str(path)]
    if isinstance(error, SyntaxError) and error.filename == str(path):
        lines.append(error.lineno)
    return f"{path}, line {lines[-1]}" if lines else str(path)
