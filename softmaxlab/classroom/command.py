"""What `softmaxlab grade` does, from the paths that it is given to the files that it writes."""

import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass
from pathlib import Path

from softmaxlab.classroom import course, filling, gradebook, reports, sandbox, submissions
from softmaxlab.classroom.errors import ClassroomError
from softmaxlab.classroom.grading import Grade
from softmaxlab.classroom.marks import Marks, mark_of, usual_chapters
from softmaxlab.classroom.output import Output
from softmaxlab.classroom.pool import grade_all
from softmaxlab.classroom.runner import Limits

Progress = Callable[[Iterator[Grade], int], AbstractContextManager[Iterable[Grade]]]


@dataclass(frozen=True)
class Options:
    """The command's arguments."""

    paths: Sequence[Path]
    out: Path
    mine: bool
    modules: Sequence[Path]
    gradebook: Path | None
    column: str | None
    out_of: float | None
    roster: Path | None
    chapters: Sequence[int]
    timeout: float
    memory: int
    seed: int | None


@dataclass(frozen=True)
class Graded:
    marks: Marks
    #: In full, if there is only one.
    only: Grade | None
    ignored: Sequence[str]
    filled: filling.Filled
    output: Output


def grade_class(options: Options, progress: Progress) -> Graded:
    exercises = course.checked(options.modules)
    assigned = exercises.numbered(options.chapters)
    book = _gradebook(options)
    files = [options.out, *options.modules, *filter(None, [options.gradebook, options.roster])]
    files += [file for module in options.modules for file in course.siblings(module)]
    context = submissions.Context(
        book.roster.confirms if book else lambda student: False,
        {file.resolve() for file in files},
        {f"{chapter.stem}.ipynb" for chapter in exercises.chapters.values()},
        options.mine,
    )
    found, ignored = submissions.collect(options.paths, context)
    launcher = _launcher([*options.paths, *files, Path.cwd()], options.mine)
    output = Output(options.out, options.gradebook, options.seed)

    grades = grade_all(
        found, exercises, launcher, Limits(options.timeout, options.memory), output.seed
    )
    with tempfile.TemporaryFile() as spool, closing(reports.Feedback(exercises, spool)) as feedback:
        rows, only = [], None
        with closing(grades), progress(grades, len(found)) as counted:
            for grade in counted:
                rows.append(mark_of(grade, feedback.add(grade)))
                only = grade if len(found) == 1 else None
        marks, filled = Marks(rows), filling.Filled()
        ignored += [mark.place for mark in marks.strays]
        if book:
            filled = filling.fill(book, marks, exercises, assigned, output.entered)
        usual = list(usual_chapters(marks.of_each_student())) or list(exercises.chapters)
        chapters = filled.chapters or assigned or exercises.numbered(usual)
        with output.writing() as folder:
            feedback.write(folder, marks)
            reports.write_table(folder, exercises, marks)
            reports.write_report(folder, marks, chapters, ignored, filled)
            if book:
                book.write(folder / "gradebook.csv")
    return Graded(marks, only, ignored, filled, output)


def _gradebook(options: Options) -> gradebook.Gradebook | None:
    if not options.gradebook:
        return None
    book = gradebook.read(options.gradebook, options.column, options.out_of)
    if options.roster:
        gradebook.add_roster(book, options.roster)
    return book


def _launcher(hidden: Sequence[Path], is_trusted: bool) -> sandbox.Launcher:
    try:
        return sandbox.bubblewrap(hidden)
    except sandbox.NoSandboxError as error:
        if is_trusted:
            return sandbox.Launcher()
        raise ClassroomError(
            f"Grading runs each notebook's code, and there is no sandbox: {error}. "
            "If you trust that code with your own permissions, add --mine."
        ) from error
