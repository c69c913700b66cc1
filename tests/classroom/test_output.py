"""The folder of marks holds ours, and whatever else is in it stays where it is."""

from pathlib import Path

import pytest
from notebooks import NUMBER, save

BOOK = "Student,ID,Section,Softmax (7)\nPoints Possible,,,20\na,1,A,\n"


@pytest.mark.parametrize("name", ["gradebook.csv", "report.html", "feedback", "record.json"])
def test_a_file_of_the_users_is_never_moved(cli, name):
    save("a.ipynb", NUMBER)
    for path in {name, "gradebook.csv"} if name == "gradebook.csv" else {name, "export.csv"}:
        Path(path).write_text(BOOK)
    before = sorted(Path().iterdir())
    export = next(Path().glob("*.csv"))
    result = cli("grade", "a.ipynb", "--mine", "--out", ".", "--gradebook", export)
    assert result.exit_code == 1 and f"{name} is in the way" in result.stderr
    assert sorted(Path().iterdir()) == before


def test_a_gradebook_that_is_not_being_written_stays(cli):
    save("a.ipynb", NUMBER)
    Path("gradebook.csv").write_text(BOOK)
    for _ in range(2):
        assert cli("grade", "a.ipynb", "--mine", "--out", ".").exit_code == 0
    assert Path("gradebook.csv").read_text() == BOOK and Path("earlier/1/grades.csv").exists()


def test_marks_settled_in_the_filled_gradebook_are_not_dropped_by_a_regrade(cli):
    save("a.ipynb", NUMBER)
    Path("export.csv").write_text(BOOK)
    cli("grade", "a.ipynb", "--mine", "--gradebook", "export.csv")
    filled = Path("grades/gradebook.csv")
    filled.write_text(filled.read_text().replace("1.00", "9.00"))
    assert (
        "has been edited" in cli("grade", "a.ipynb", "--mine", "--gradebook", "export.csv").stderr
    )
    assert cli("grade", "a.ipynb", "--mine", "--gradebook", filled).exit_code == 0
    assert "9.00" in filled.read_text()


def test_the_first_releases_marks_are_set_aside_whole(cli):
    save("a.ipynb", NUMBER)
    Path("grades/feedback").mkdir(parents=True)
    old = {
        "grades.csv": "student,chapter,status,score,max_score\n",
        "report.html": "<title>Class report</title><h2>The gradebook</h2>",
        "gradebook.csv": BOOK,
        "feedback/a.html": "Feedback",
    }
    for name, text in old.items():
        Path("grades", name).write_text(text)
    assert cli("grade", "a.ipynb", "--mine").exit_code == 0
    assert {name: Path("grades/earlier/1", name).read_text() for name in old} == old
