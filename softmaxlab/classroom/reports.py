"""Writing marks down: `grades.csv`, a feedback page for each submission, and the class report."""

import csv
import itertools
import re
import statistics
import zipfile
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import IO, Any

import jinja2

from softmaxlab.checking import Chapter
from softmaxlab.classroom.course import Course
from softmaxlab.classroom.filling import Filled
from softmaxlab.classroom.grading import Grade
from softmaxlab.classroom.marks import Mark, Marks

COLUMNS = ("student", "chapter", "status", "score", "max_score")

_pages = jinja2.Environment(loader=jinja2.PackageLoader("softmaxlab.classroom"), autoescape=True)


def summary(mark: Mark) -> list[str]:
    """A mark's entries under `COLUMNS`."""
    points = ["" if value is None else f"{value:g}" for value in (mark.score, mark.max_score)]
    return [printable(mark.student.name), "+".join(map(str, mark.chapters)), mark.status, *points]


def printable(text: str) -> str:
    """`text` with nothing that a terminal would obey, or that UTF-8 cannot hold."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", "?", text)


class Feedback:
    """Feedback pages. They wait in `spool`, a file with no name, so a killed run leaves none."""

    def __init__(self, course: Course, spool: IO[bytes]) -> None:
        self._course, self._pages = course, zipfile.ZipFile(spool, "w")
        self._taken: set[str] = set()

    def add(self, grade: Grade) -> str:
        """Write a submission's page, and return its path from the report."""
        student = grade.submission.student
        name = (
            student.name if student.id in ("", student.name) else f"{student.name} ({student.id})"
        )
        stem = re.sub(r"[^\w .,'()-]", "_", name).strip(". ")[-60:] or "_"
        stems = itertools.chain([stem], (f"{stem}-{n}" for n in itertools.count(2)))
        stem = next(s for s in stems if s.casefold() not in self._taken)
        self._taken.add(stem.casefold())  # Some file systems ignore letter case.
        chapters = self._course.numbered(grade.chapters)
        results = {result.exercise_id: result for result in grade.results}
        page = _render("feedback.html", grade=grade, chapters=chapters, results=results)
        self._pages.writestr(f"feedback/{stem}.html", page)
        return f"feedback/{stem}.html"

    def write(self, folder: Path, marks: Marks) -> None:
        self._pages.extractall(folder, [mark.page for mark in marks.rows])

    def close(self) -> None:
        self._pages.close()


def write_table(folder: Path, course: Course, marks: Marks) -> None:
    asked = {name for mark in marks.rows for name in mark.answers}
    ids = [name for name in course.exercises if name in asked]
    with (folder / "grades.csv").open("w", newline="", encoding="utf-8") as file:
        table = csv.writer(file)
        table.writerow([*COLUMNS, *ids, "site_id", "cause"])
        for mark in marks.rows:
            student, *rest = summary(mark)
            scores = [f"{mark.answers[n].score:g}" if n in mark.answers else "" for n in ids]
            last = map(_as_text, (mark.student.id, mark.concern))
            table.writerow([_as_text(student), *rest, *scores, *last])


def _as_text(cell: str) -> str:
    """A spreadsheet would take it for a formula; one that splits on ; would, after a ;."""
    return re.sub(r"(^|;)(?=[\s\"]*[=+@-])", r"\1'", printable(cell))


def write_report(
    folder: Path, marks: Marks, chapters: Sequence[Chapter], ignored: Sequence[str], filled: Filled
) -> None:
    """The figures are for the assignment's `chapters` alone."""
    headings = {e.id: c.heading(e) for c in chapters for e in c.exercises}
    points = {e.id: e.points for c in chapters for e in c.exercises}
    statuses: dict[str, Counter[str]] = defaultdict(Counter)
    earned: dict[str, float] = defaultdict(float)
    mistakes: Counter[tuple[str, str]] = Counter()
    shares = []
    for mark in marks.rows:
        counted = {name: answer for name, answer in mark.answers.items() if name in points}
        if worth := sum(points[name] for name in counted):
            shares.append(sum(answer.score for answer in counted.values()) / worth)
        for name, answer in counted.items():
            statuses[name][answer.status] += 1
            earned[name] += answer.score
            if answer.mistake:
                mistakes[name, answer.mistake] += 1
    tenths = Counter(min(9, int(share * 10 + 1e-9)) for share in shares)
    means = [(earned[n] / (points[n] * counts.total() or 1), n) for n, counts in statuses.items()]
    page = _render(
        "report.html",
        rows=marks.rows,
        summary=summary,
        graded=sum(mark.score is not None for mark in marks.rows),
        median=statistics.median(shares) if shares else None,
        bars=[tenths[tenth] for tenth in range(10)],
        headings=headings,
        statuses=statuses,
        hardest=sorted(means)[:10],
        mistakes=mistakes.most_common(10),
        ignored=ignored,
        filled=filled,
    )
    (folder / "report.html").write_bytes(page)


def _render(template: str, **values: Any) -> bytes:
    return _pages.get_template(template).render(**values).encode(errors="replace")
