"""A messy class, with its marks worked out beforehand, from Canvas's zip to its gradebook."""

import csv
import itertools
import re
from pathlib import Path

from messy_class import ABSENT, STUDENTS
from notebooks import notebook, pack, rows, zipped


def content(value):
    if isinstance(value, dict):
        return zipped({name: content(inner) for name, inner in value.items()})
    return value if isinstance(value, str) else notebook(*value)


def test_no_mark_is_too_low_or_in_the_wrong_row(cli):
    files, uploads = {}, itertools.count(880_001)
    for s in STUDENTS:
        owner = re.sub(r"\W", "", s["name"].lower()) + ("_LATE" if s["late"] else "")
        for name, value in s["files"].items():
            files[f"{owner}_{s['id']}_{next(uploads)}_{name}"] = content(value)
    pack("submissions.zip", files)
    people = sorted([*((s["name"], s["id"]) for s in STUDENTS), *ABSENT])
    with Path("export.csv").open("w", newline="", encoding="utf-8") as file:
        head = [["Student", "ID", "Section", "Homework (7)"], ["Points Possible", "", "", "20"]]
        csv.writer(file).writerows([*head, *([*person, "A", ""] for person in people)])

    cli("grade", "submissions.zip", "--mine", "--gradebook", "export.csv", "--timeout", 6)
    entered = {row["ID"]: row["Homework (7)"] for row in rows("grades/gradebook.csv")}
    waiting = {row["site_id"]: row["cause"] for row in rows() if row["status"] != "graded"}
    expected = {
        str(s["id"]): "" if str(s["id"]) in waiting else f"{s['mark']:.2f}" for s in STUDENTS
    }
    assert entered == {"": "20", **expected, **{str(number): "" for _, number in ABSENT}}
    assert len(waiting) <= 4 and all(waiting.values()), waiting
    assert {str(s["id"]) for s in STUDENTS if s.get("needs_person")} <= set(waiting)

    report = Path("grades/report.html").read_text("utf-8")
    assert report.index("review") < report.index("No submission") < report.index("<h2>Scores")
    assert report.count("No submission") == 1
