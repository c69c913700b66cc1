"""Filling in gradebooks, as the sites export them and as spreadsheets save them again."""

import csv
import io
from pathlib import Path, PurePosixPath

import pytest
from notebooks import NUMBER, rows, save

from softmaxlab.checking import Result
from softmaxlab.classroom import filling, gradebook
from softmaxlab.classroom.course import Course
from softmaxlab.classroom.errors import ClassroomError
from softmaxlab.classroom.files import File
from softmaxlab.classroom.grading import Grade
from softmaxlab.classroom.marks import Marks, mark_of
from softmaxlab.classroom.students import Student
from softmaxlab.classroom.submissions import Submission
from softmaxlab.problems import CHAPTERS

CANVAS = [
    ["Student", "ID", "SIS Login ID", "Section", "Quiz (7)", "Softmax 1 (8)", "Current Score"],
    ["", "", "", "", "", "Manual Posting", ""],
    ["    Points Possible", "", "", "", "5.00", "10.00", "(read only)"],
    ["Un, Élève", "101", "un@example.org", "A", "4.50", "", "90.00"],
    ["Two, Student", "102", "two@example.org", "A", "", "3.00", ""],
]
MOODLE = [
    [
        "Identifier",
        "Full name",
        "Status",
        "Grade",
        "Maximum Grade",
        "Last modified (grade)",
        "Feedback comments",
    ],
    ["Participant 101", "Élève Un", "Submitted", "", "10.00", "-", ""],
    ["Participant 102", "Student Two", "No submission", "3.00", "10.00", "-", "Keep this"],
]
GERMAN = [
    [
        "ID",
        "Vollständiger Name",
        "Status",
        "Bewertung",
        "Bestwertung",
        "Zuletzt geändert (Bewertung)",
    ],
    ["Teilnehmer/in101", "Élève Un", "Abgegeben", "", "10,00", "-"],
    ["Teilnehmer/in102", "Student Two", "Keine Abgabe", "", "10,00", "-"],
]
WORTH = CHAPTERS[0].points


def write(rows, delimiter=",", encoding="utf-8", **options):
    csv.writer(text := io.StringIO(), delimiter=delimiter, **options).writerows(rows)
    Path("book.csv").write_bytes(text.getvalue().encode(encoding))
    return Path("book.csv")


def with_commas(rows):
    return [[c.replace(".", ",") if c[:1].isdigit() else c for c in row] for row in rows]


def fill(book, *entries, entered=None):
    """Enter marks from (student, chapter, score, status), with no notebooks run."""
    marks = []
    for student, chapter, score, status in entries:
        result = Result(CHAPTERS[chapter - 1].exercises[0].id, status, score, WORTH, "Why.")
        submission = Submission(student, File(PurePosixPath(), "a.ipynb", Path()))
        marks.append(mark_of(Grade(submission, "graded", (chapter,), [result]), ""))
    filled = filling.fill(book, Marks(marks), Course(), CHAPTERS[:1], entered or {})
    return " ".join([filled.summary, *filled.actions, *filled.changes, filled.absentees])


SAVED = {
    "plain": lambda rows: write(rows),
    "mark": lambda rows: write(rows, encoding="utf-8-sig", quoting=csv.QUOTE_ALL),
    "semicolons": lambda rows: write(with_commas(rows), ";"),
    "decimal commas": lambda rows: write(with_commas(rows)),
    "tabs": lambda rows: write(rows, "\t", lineterminator="\r"),
    "empty rows": lambda rows: write([[], *rows[:2], [""] * 7, *rows[2:], [], [" "]]),
    "title": lambda rows: write([["Week 1", "", "", "", ""], [], *rows]),
    "capitals": lambda rows: write([[f" {c.upper()}" for c in rows[0]], *rows[1:]]),
    "extra cells": lambda rows: write([[*row, "", ""] for row in rows]),
}


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize(
    ("rows", "site", "column", "at"),
    [(CANVAS, "Canvas", "softmax 1", 5), (MOODLE, "Moodle", None, 3), (GERMAN, "Moodle", None, 3)],
    ids=["Canvas", "Moodle", "German"],
)
def test_any_saved_form_is_filled_in(cli, saved, rows, site, column, at):
    book = gradebook.read(SAVED[saved](rows), column)
    said = fill(book, (Student("unélève", site, "101"), 1, WORTH * 0.75, "wrong"))
    book.write(Path("new.csv"))
    with Path("new.csv").open(encoding="utf-8-sig", newline="") as file:
        new = list(csv.reader(file, delimiter=book.dialect.separator))
    commas = saved in ("semicolons", "decimal commas") or rows is GERMAN
    expected = [row[:6] for row in (with_commas(rows) if commas else rows)]
    expected[-2][at] = "7,50" if commas else "7.50"
    assert [row[:6] for row in new[1:]] == expected[1:]
    assert "for 1 of 2 students" in said and "No submission from 1: " in said


@pytest.mark.parametrize(
    ("rows", "options", "column", "cause"),
    [
        (CANVAS, {"encoding": "cp1252"}, "8", "Save it as CSV UTF-8"),
        (CANVAS, {}, None, r"--column .* Quiz \(7\); Softmax 1 \(8\)"),
        (CANVAS, {}, "Current Score", "--column"),
        ([*CANVAS, ["X", "1.2E+05"]], {}, "8", "not a whole number"),
        ([*CANVAS, ["X"] * 9], {}, "8", "more cells than the header"),
        ([CANVAS[0], ["Points Possible", "", "", "", "1.000"]], {}, "7", "read in two ways"),
        ([MOODLE[0], [*MOODLE[1][:4], "Bad\nGood"]], {}, None, "not a scale"),
        ([["name", "mark"], ["a", "1"]], {}, None, "neither"),
        ([], {}, None, "neither"),
        ([CANVAS[0], *CANVAS[3:]], {}, "8", "does not say how many points .* --out-of"),
    ],
)
def test_a_file_that_cannot_be_filled_in_names_the_cause(cli, rows, options, column, cause):
    with pytest.raises(ClassroomError, match=cause):
        gradebook.read(write(rows, **options), column)


ONE = Student("unélève", "Canvas", "101")


@pytest.mark.parametrize(
    ("entries", "entered", "said"),
    [
        ([(Student("eleve_un"), 1, WORTH, "correct")], "10.00", ""),
        ([(Student("UN", aliases=("UN",)), 1, 0, "wrong")], "0.00", ""),
        ([(Student("101"), 1, WORTH, "correct")], "10.00", ""),
        ([(Student("stranger", "Moodle", "101"), 1, 1, "wrong")], "", "no row has that name"),
        ([(Student("twostudent", "Canvas", "101"), 1, 1, "wrong")], "", "101 is that of Un"),
        ([(ONE, 1, 2, "wrong"), (ONE, 1, 3, "wrong")], "", "reasons given: Un, Élève"),
        ([(ONE, 1, 2, "wrong"), (Student("un"), 1, 3, "wrong")], "", "more than one file"),
        ([(ONE, 1, 2, "undecided")], "", "reasons given: Un, Élève"),
        ([(ONE, 2, 2, "correct")], "", "they handed in chapter 2"),
        ([(ONE, 2, 2, "correct"), (ONE, 1, WORTH, "correct")], "10.00", ""),
        ([(Student("two"), 1, WORTH, "correct")], "", "had 3.00, and now has 10.00"),
    ],
)
def test_only_a_mark_that_is_beyond_doubt_is_entered(cli, entries, entered, said):
    book = gradebook.read(write(CANVAS), "8")
    assert said in fill(book, *entries) and book.rows[3][5] == entered


@pytest.mark.parametrize(
    ("cell", "comment", "after"),
    [
        ("3.00", "", ["5.00", "You earned 10 of 20 points."]),
        ("7.00", "", ["7.00", ""]),
        (
            "7.00",
            "You earned 14 of 20 points. Good.",
            ["5.00", "You earned 10 of 20 points. Good."],
        ),
        ("7.00", "You earned 12 of 20 points.", ["7.00", "You earned 12 of 20 points."]),
        ("0.00", "You earned 12 of 20 points.", ["0.00", "You earned 12 of 20 points."]),
    ],
)
def test_a_regrade_replaces_our_mark_and_comment_and_never_a_persons(cli, cell, comment, after):
    book = gradebook.read(write([MOODLE[0], [*MOODLE[1][:3], cell, "10", "-", comment]]), None)
    said = fill(book, (Student("Élève Un", "Moodle", "101"), 1, 10, "wrong"))
    assert book.rows[1][3::3] == after and ("by hand" in said) == (cell == after[0])


def test_with_no_comments_the_record_of_the_last_run_tells_whose_mark_it_is(cli):
    def regrade(cells, answer):
        write(
            [CANVAS[0], CANVAS[2], *([*r[:5], c] for r, c in zip(CANVAS[3:], cells, strict=True))]
        )
        for name in ("unélève_101_9001", "twostudent_102_9002"):
            save(f"class/{name}_a.ipynb", answer)
        cli("grade", "class", "--mine", "--gradebook", "book.csv", "--column", 8)
        return [row["Softmax 1 (8)"] for row in rows("grades/gradebook.csv")[1:]]

    assert regrade(["", ""], NUMBER) == ["0.50", "0.50"]
    assert regrade(["0.5", "0.25"], "gap_for_ratio = 1") == ["0.00", "0.25"]


@pytest.mark.parametrize("cell", ["EX", "N/A"])
def test_a_cell_that_is_no_mark_is_left_alone(cli, cell):
    book = gradebook.read(write([*CANVAS[:3], [*CANVAS[3][:5], cell]]), "8")
    assert "Not filled in" in fill(book, (ONE, 1, 2, "wrong")) and book.rows[3][5] == cell


def test_a_new_column_has_no_id_and_the_points_can_be_given(cli):
    header = ["Student", "ID", "Section", "Softmax", "Current Score"]
    points = ["Points Possible", "", "", "8", "(read only)"]
    assert gradebook.read(write([header, points]), None).title == "Softmax"
    assert gradebook.read(write([CANVAS[0], *CANVAS[3:]]), "8", out_of=40).maximum == 40


def test_a_name_that_fits_two_rows_fills_in_neither(cli):
    namesake = ["Un, Élève", "103", "other@example.org", "B", "", "", ""]
    book = gradebook.read(write([*CANVAS, namesake]), "8")
    said = fill(book, (Student("eleve_un"), 1, WORTH, "correct"))
    assert book.rows[3][5] == book.rows[5][5] == "" and "several rows fit" in said


def test_the_command_writes_a_new_file(cli):
    before = write(MOODLE).read_bytes()
    save("class/Élève Un_101_assignsubmission_file/a.ipynb", NUMBER)
    assert (
        "No submission from 1: Student Two"
        in cli("grade", "class", "--mine", "--gradebook", "book.csv").stdout
    )
    filled = Path("grades/gradebook.csv").read_text("utf-8").splitlines()
    assert filled[1].endswith(f",{10 / WORTH:.2f},10.00,-,You earned 1 of {WORTH} points.")
    assert filled[2].endswith("3.00,10.00,-,Keep this") and Path("book.csv").read_bytes() == before
