"""The `softmaxlab` command. Each subcommand imports what it needs, to keep the others quick."""

import contextlib
import importlib.util
import json
import math
import signal
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

import click

if TYPE_CHECKING:
    from softmaxlab.classroom.command import Graded

_FOLDER = click.Path(file_okay=False, path_type=Path)
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_EXTRAS = {
    "book": ("jupyter_book", "sphinx-mathjax-offline"),
    "classroom": ("IPython", "jinja2", "libcst", "psutil"),
}
_as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON in place of a table.")
_private = click.option(
    "--exercises", "modules", type=_FILE, multiple=True, help="A module of your own exercises."
)


class _Positive(click.FloatRange):
    def __init__(self, most: float) -> None:
        super().__init__(0, most, min_open=True)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if math.isnan(number := super().convert(value, param, ctx)):
            self.fail(f"{value} is not a number.", param, ctx)
        return number


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        """Report a file that is missing, or cannot be written, in one line."""
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except OSError as error:
            cause = f"{error.filename}: {error.strerror}" if error.filename else str(error)
            raise click.ClickException(cause) from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="softmaxlab")
def main() -> None:
    """A book on the softmax function, with graded exercises."""


@main.command()
@click.option("--out", type=_FOLDER, default="site", show_default=True, help="Where to build it.")
@click.option("--serve", is_flag=True, help="Then serve it on this computer, until Ctrl+C.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
@click.option("--pdf", is_flag=True, help="Also typeset it, as softmaxlab.pdf in that folder.")
def book(out: Path, serve: bool, port: int, pdf: bool) -> None:
    """Build the book as a website."""
    _require("book")
    from softmaxlab.publishing import printing, site
    from softmaxlab.publishing.building import BuildError

    try:
        if pdf:
            printing.require_tex()
        click.echo("Building the book ...")
        click.echo(f"Built {site.build(out, click.echo)}")
        if pdf:
            click.echo("Typesetting it ...")
            click.echo(f"Wrote {printing.build(out / 'softmaxlab.pdf')}")
    except BuildError as error:
        raise click.ClickException(str(error)) from error
    if serve:
        with site.server(out, port) as server, contextlib.suppress(KeyboardInterrupt):
            click.echo(f"Read it at http://127.0.0.1:{server.server_port}/ (Ctrl+C stops it)")
            server.serve_forever()


@main.command()
@click.argument("folder", type=_FOLDER)
@_private
def start(folder: Path, modules: tuple[Path, ...]) -> None:
    """Write the exercise notebooks in FOLDER, keeping any already there."""
    from softmaxlab.publishing.content import hand_out

    private = []
    if modules:
        from softmaxlab.classroom.course import checked

        with _classroom_errors():
            private = checked(modules).private
    for path, is_new in hand_out(folder, private):
        click.echo(f"Wrote {path}" if is_new else f"Kept {path}, which was already there")


@main.command()
@_as_json
def exercises(as_json: bool) -> None:
    """List the exercises."""
    from softmaxlab.problems import CHAPTERS

    _list(
        [
            {"id": e.id, "chapter": chapter.number, "kind": e.kind.name, "points": e.points}
            for chapter in CHAPTERS
            for e in chapter.exercises
        ],
        as_json,
        ("id", "chapter", "kind", "points"),
    )


@main.command()
@_as_json
def theorems(as_json: bool) -> None:
    """Check every theorem of the book, and list them."""
    from softmaxlab import theorems as book

    try:
        records = [book.record(theorem) for theorem in book.THEOREMS.values()]
    except book.NotProvedError as error:
        raise click.ClickException(str(error)) from error
    _list(records, as_json, ("id", "chapter", "status"))


# A claim may start with a minus sign.
@main.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument("claim")
@click.option("--given", multiple=True, metavar="H", help="A hypothesis. Repeat it for more.")
@click.option("--proof", type=click.File(encoding="utf-8-sig"), help="A file of steps to check.")
@click.option("--book", is_flag=True, help="Use the book's notation: p[i], M, s(t) and so on.")
def prove(claim: str, given: tuple[str, ...], proof: TextIO | None, book: bool) -> None:
    """Prove or refute CLAIM, for every n. The exit status is 0 only if it is proved.

    \b
    softmaxlab prove "softmax(x)[i] < 1" --given "n >= 2"
    """
    from softmaxlab import proof as checker
    from softmaxlab.theorems import NOTATION, library

    notation = NOTATION if book else ()
    verdict: checker.Verdict | checker.Outcome
    try:
        if proof:
            verdict = checker.prove(
                claim, proof.read(), given, definitions=notation, library=library()
            )
        else:
            verdict = checker.decide(claim, given, definitions=notation)
    except ValueError as error:
        click.echo(f"Error: {error}", err=True)
        raise SystemExit(2) from error
    click.echo(verdict)
    raise SystemExit(int(verdict.status != "proved"))


@main.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--out", type=_FOLDER, default="grades", show_default=True, help="For the marks.")
@click.option("--mine", is_flag=True, help="Run this code even if there is no sandbox.")
@_private
@click.option("--gradebook", type=_FILE, help="The course site's exported gradebook, to fill in.")
@click.option("--column", help="The assignment to fill in, if the gradebook has several.")
@click.option("--out-of", type=_Positive(10**6), help="Its points, if the gradebook does not say.")
@click.option("--roster", type=_FILE, help="A Canvas group set's roster, or GitHub Classroom's.")
@click.option(
    "--chapter",
    "chapters",
    type=int,
    multiple=True,
    help="A chapter of the assignment.  [default: what most handed in]",
)
@click.option(
    "--timeout",
    type=_Positive(3600),
    default=10,
    show_default=True,
    help="Processor seconds allowed for each statement and each answer.",
)
@click.option(
    "--memory",
    type=click.IntRange(300, 10**6),
    default=2000,
    show_default=True,
    help="Megabytes allowed for each notebook.",
)
@click.option(
    "--seed",
    type=click.IntRange(0),
    help="For the fresh inputs that code is tried on.  [default: the last run's, or a new one]",
)
def grade(**given: Any) -> None:
    """Grade notebooks, or folders or zips of them, in a sandbox.

    Prints the marks, and writes grades.csv, feedback/ and report.html. Exits with status 1 if any
    file could not be graded.
    """
    _require("classroom")
    from softmaxlab.classroom import command

    options = command.Options(**given)
    if (options.column or options.out_of or options.roster) and not options.gradebook:
        raise click.UsageError("--column, --out-of and --roster go with --gradebook.")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # Tidy up, as for Ctrl+C.
    with _classroom_errors():
        done = command.grade_class(
            options,
            lambda grades, count: click.progressbar(
                grades, count, "Grading", not sys.stderr.isatty(), show_pos=True, file=sys.stderr
            ),
        )
    _print_marks(done, options.out)
    is_unfilled = options.gradebook and not done.filled.chapters
    if is_unfilled or any(mark.score is None for mark in done.marks.rows):
        raise SystemExit(1)


def _print_marks(done: "Graded", out: Path) -> None:
    from softmaxlab.classroom.reports import COLUMNS, printable, summary

    rows, filled = done.marks.rows, done.filled
    if done.only and done.only.results:
        for line in [*map(repr, done.only.results), *done.only.notes, ""]:
            click.echo("\n  ".join(map(printable, line.split("\n"))))
    _table([COLUMNS, *map(summary, rows)])
    click.echo()
    lines = [f"{m.place}: {m.concern}" for m in rows if m.concern and m.score is not None]
    lines += [*filled.actions, filled.summary, *filled.changes, filled.absentees]
    if done.ignored:
        lines.append(f"Passed over {len(done.ignored)} other file(s), listed in the report")
    lines.append(f"Wrote {', '.join(done.output.written)} in {out}")
    if done.output.earlier:
        lines.append(f"The earlier marks are in {done.output.earlier}")
    for line in filter(None, lines):
        click.echo(printable(line))
    for mark in (mark for mark in rows if mark.score is None):
        click.echo(printable(f"{mark.place} was not graded: {mark.concern}"), err=True)


@main.command()
@click.argument("chapters", type=int, nargs=-1)
@_private
@click.option("--out", type=click.Path(path_type=Path), default="autograder.zip", show_default=True)
def gradescope(chapters: tuple[int, ...], modules: tuple[Path, ...], out: Path) -> None:
    """Write a Gradescope autograder for some CHAPTERS, by number, and your own exercises."""
    from softmaxlab.classroom.course import checked
    from softmaxlab.classroom.gradescope import pack

    if not chapters and not modules:
        raise click.UsageError("Give a chapter's number, or --exercises.")
    with _classroom_errors():
        course = checked(modules)
        pack(out, course, course.numbered([*chapters, *(c.number for c in course.private)]))
    click.echo(f"Wrote {out}. Upload it under Configure Autograder.")


@contextlib.contextmanager
def _classroom_errors() -> Iterator[None]:
    from softmaxlab.classroom.errors import ClassroomError

    try:
        yield
    except ClassroomError as error:
        raise click.ClickException(str(error)) from error


def _require(extra: str) -> None:
    if not all(importlib.util.find_spec(module) for module in _EXTRAS[extra]):
        raise click.ClickException(
            f'This needs the [{extra}] extra: in a clone, run pip install ".[{extra}]"'
        )


def _list(records: Sequence[dict[str, Any]], as_json: bool, columns: Sequence[str]) -> None:
    if as_json:
        click.echo(json.dumps(records, indent=2))
    else:
        _table([columns, *([str(record[column]) for column in columns] for record in records)])


def _table(rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        click.echo("  ".join(map(str.ljust, row, widths)).rstrip())
