"""Reading the gradebook that Canvas, Moodle, Blackboard or Brightspace exports."""

import csv
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from softmaxlab.classroom import tables
from softmaxlab.classroom.errors import ClassroomError
from softmaxlab.classroom.roster import Person, Roster
from softmaxlab.classroom.students import BLACKBOARD, BRIGHTSPACE, CANVAS, MOODLE
from softmaxlab.classroom.tables import Row, folded

_PARTICIPANT = re.compile(r"\D+(\d+)")
_NUMBER = re.compile(r"(\d{1,3}(?:[.,\s']\d{3})+(?=[.,]\d{1,2}$)|\d+)(?:([.,])(\d+))?")
_CANVAS_TITLE = re.compile(r"(.+?)\s*\((\d+)\)")
#: The header of an assignment's column, on the sites that put its points there.
_TITLES = {
    BLACKBOARD: r"(?P<title>.+?) \[total pts: (?P<most>[\d.,]+)( score)?\] ?\|(?P<id>\d+)",
    BRIGHTSPACE: r"(?P<title>.+?) points grade <numeric maxpoints:(?P<most>[\d.,]+).*>",
}
#: The column that names a student in each kind of roster, and the one that says more of them.
_ROSTERS = {
    "canvas_user_id": "group_name",
    "identifier": "github_username",
    "roster_identifier": "github_username",
}
_LOGINS = ("username", "student id", "orgdefinedid", "email")


@dataclass
class Gradebook:
    """`rows` run from the header down. The marks go in `column`, and are out of `most`."""

    site: str
    rows: list[Row]
    people: list[Person]
    column: int
    most: str
    comments: int | None = None
    dialect: tables.Dialect = field(default_factory=tables.Dialect)

    @property
    def title(self) -> str:
        return self.rows[0][self.column].strip()

    @cached_property
    def roster(self) -> Roster:
        return Roster(self.site, self.people)

    @cached_property
    def maximum(self) -> float:
        """The points that the assignment is worth on the site."""
        if not self.most or as_number(self.most) == 0:
            raise ClassroomError(
                f"it does not say how many points {self.title} is worth. Export it again with "
                "its Points Possible row, or give --out-of"
            )
        found = _NUMBER.fullmatch(self.most)
        if not found or len(found[3] or "") == 3:
            raise ClassroomError(
                f"the assignment's maximum, {self.most!r}, is not a number, or could be read in "
                "two ways. Write it with two decimals, or none"
            )
        return as_number(self.most) or 0

    @property
    def decimal_mark(self) -> str:
        cells = [self.most, *(person.row[self.column].strip() for person in self.people)]
        marks = (found[2] for cell in cells if (found := _NUMBER.fullmatch(cell)) and found[2])
        return next(marks, "," if self.dialect.separator == ";" else ".")

    def write(self, path: Path) -> None:
        with path.open("w", newline="", encoding=self.dialect.encoding) as file:
            csv.writer(file, delimiter=self.dialect.separator).writerows(self.rows)


def as_number(cell: str) -> float | None:
    found = _NUMBER.fullmatch(cell)
    return float(f"{re.sub(r'[^0-9]', '', found[1])}.{found[3] or 0}") if found else None


def read(path: Path, column: str | None, out_of: float | None = None) -> Gradebook:
    """Find the site, the students and the column to fill in, or say what stands in the way."""
    with tables.naming(path):
        for rows, dialect in tables.readings(path):
            if book := _canvas(rows, column) or _titled(rows, column) or _moodle(rows, column):
                book.dialect = dialect
                if out_of and not as_number(book.most):
                    book.maximum = out_of
                if book.maximum != (out_of or book.maximum):  # This refuses a bad one too.
                    raise ClassroomError(f"it says that {book.title} is out of {book.most}")
                return book
        raise ClassroomError(
            "it has neither the Student, ID and Section columns of a Canvas gradebook, nor the "
            "Identifier column of a Moodle grading worksheet, nor an assignment's column as "
            "Blackboard or Brightspace writes it"
        )


def add_roster(book: Gradebook, path: Path) -> None:
    """Learn groups from a Canvas group set's roster, or logins from GitHub Classroom's."""
    with tables.naming(path):
        for rows, _ in tables.readings(path):
            for key, other in _ROSTERS.items():
                if found := tables.from_header(rows, key, other):
                    header = folded(found[0])
                    records = [dict(zip(header, row, strict=True)) for row in found[1:]]
                    return _add_records(book, key, records)
        raise ClassroomError(
            "it has neither the canvas_user_id and group_name columns of a Canvas group set's "
            "roster, nor the identifier and github_username columns of GitHub Classroom's"
        )


def _add_records(book: Gradebook, key: str, records: Sequence[Mapping[str, str]]) -> None:
    known = Roster(book.site, book.people)
    by_id = key == "canvas_user_id"
    for record in records:
        if person := known.person(_canvas_id(record[key]) if by_id else record[key], by_id):
            person.github = record.get("github_username", "").strip()
            person.teams.append(record.get("group_name", ""))


def _chosen(header: Row, titles: Mapping[int, Sequence[str]], column: str | None) -> int:
    """The one column that goes by the name `column`."""
    chosen = [at for at, names in titles.items() if not column or folded([column])[0] in names]
    if len(chosen) != 1:
        listed = "; ".join(header[at].strip() for at in titles) or "none, so add one on the site"
        raise ClassroomError(f"say with --column which one assignment to fill in. It has {listed}")
    return chosen[0]


def _canvas(rows: list[Row], column: str | None) -> Gradebook | None:
    if not (rows := tables.from_header(rows, "id", "section")):
        return None
    header = folded(rows[0])
    id_at, section = header.index("id"), header.index("section")
    points = next(
        (row for row in rows if "points possible" in folded(row[:id_at])), [""] * len(header)
    )
    titles: dict[int, Sequence[str]] = {}
    for at, cell in list(enumerate(header))[section + 1 :]:
        if found := _CANVAS_TITLE.fullmatch(cell):
            titles[at] = cell, *found.groups()
        elif _NUMBER.fullmatch(points[at].strip()):  # Canvas makes this assignment on import.
            titles[at] = [cell]
    at = _chosen(rows[0], titles, column)
    people = []
    for row in (row for row in rows[1:] if row[id_at].strip()):
        name = " ".join(row[:id_at]).strip()
        people.append(Person(row, _canvas_id(row[id_at]), name, row[id_at:section]))
    return Gradebook(CANVAS, rows, people, at, points[at].strip())


def _canvas_id(cell: str) -> str:
    if not (number := re.fullmatch(r"(\d+)([.,]0+)?", cell.strip())):
        raise ClassroomError(f"the ID {cell!r} is not a whole number; export it again")
    return number[1]


def _titled(rows: list[Row], column: str | None) -> Gradebook | None:
    """Blackboard and Brightspace are known by the headers of their assignments."""
    for site, pattern in _TITLES.items():
        for top, row in enumerate(rows[:10]):
            matches = enumerate(re.fullmatch(pattern, cell) for cell in folded(row))
            if not (found := {at: match for at, match in matches if match}):
                continue
            rows, header = tables.table(rows[top:]), folded(row)
            titles = {
                at: (m[0], m["title"], m.groupdict().get("id", "")) for at, m in found.items()
            }
            at = _chosen(row, titles, column)
            names = [header.index(name) for name in ("last name", "first name") if name in header]
            if not (logins := [header.index(name) for name in _LOGINS if name in header]):
                raise ClassroomError("it has no Username column. Export it again with one")
            people = [
                Person(
                    each,
                    each[logins[0]].strip("# "),
                    ", ".join(each[at].strip() for at in names) or each[logins[0]].strip("# "),
                    [each[at] for at in logins],
                )
                for each in rows[1:]
            ]
            return Gradebook(site, rows, people, at, found[at]["most"])
    return None


def _moodle(rows: list[Row], column: str | None) -> Gradebook | None:
    """Its headers are in the site's language, so it is known by its shape."""

    def is_student(row: Row) -> bool:
        return len(row) > 3 and bool(_PARTICIPANT.fullmatch(row[0].strip()))

    tops = [
        at
        for at, row in enumerate(rows[:-1])
        if sum(map(bool, row)) > 3 and not is_student(row) and is_student(rows[at + 1])
    ]
    if not tops:
        return None
    rows = tables.table(rows[tops[0] :])
    header, students = folded(rows[0]), [row for row in rows[1:] if is_student(row)]

    def is_grade(at: int) -> bool:
        """A column of marks, or of blanks, then one number that is the same for everyone."""
        most = {row[at + 1].strip() for row in students}
        marks = [row[at].strip() for row in students if row[at].strip()]
        return len(most) == 1 and all(map(_NUMBER.fullmatch, [*most, *marks]))

    named = folded([column or "grade"])[0]
    chosen = [at for at, cell in enumerate(header) if cell == named]
    if not chosen and not column:
        chosen = [at for at in range(1, len(header) - 1) if is_grade(at)]
    if len(chosen) != 1:
        raise ClassroomError(f"say with --column which is the grade. It has {'; '.join(rows[0])}")
    (at,) = chosen
    most = {row[at + 1].strip() if at + 1 < len(header) else "" for row in students}
    if len(most) > 1 or not _NUMBER.fullmatch(min(most)):
        raise ClassroomError(
            f"the column after {rows[0][at]!r} should hold the maximum grade. Keep the columns as "
            "Moodle wrote them, and grade with points and not a scale"
        )
    # Blind marking leaves out the names. A team assignment has a column of groups before the grade.
    is_blind = at <= 2 or header[1] == "status"
    team = header.index("group") if "group" in header else None if "marker" in header else at - 1
    people = [
        Person(
            row,
            re.findall(r"\d+", row[0])[-1],
            row[0 if is_blind else 1].strip(),
            [] if is_blind else row[2 : at - 1],
            [] if team is None else [row[team]],
        )
        for row in students
    ]
    comments = header.index("feedback comments") if "feedback comments" in header else None
    return Gradebook(MOODLE, rows, people, at, min(most), comments)
