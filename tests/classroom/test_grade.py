import json
from pathlib import Path

import pytest
from notebooks import CHECK, CODE, IMPORTS, NUMBER, marks, rows, save

from softmaxlab.problems import CHAPTERS
from softmaxlab.publishing.content import ROOT


def test_solutions_earn_full_marks(cli):
    assert cli("grade", ROOT / "solutions", "--mine").exit_code == 0
    assert [(r["student"], r["chapter"], r["status"], r["score"]) for r in rows()] == [
        (c.stem, str(c.number), "graded", str(c.points)) for c in CHAPTERS
    ]
    assert all(row["score"] == row["max_score"] for row in rows())


def test_untouched_notebooks_run_cleanly_and_earn_nothing(cli):
    cli("start", "work")
    assert cli("grade", "work", "--mine").exit_code == 0
    assert [(r["status"], r["score"]) for r in rows()] == [("graded", "0")] * len(CHAPTERS)
    assert not any("While the notebook ran" in p.read_text("utf-8") for p in Path().rglob("*.html"))


def test_a_mixed_notebook_gets_a_mark_for_each_exercise(cli):
    save("ada.ipynb", IMPORTS, NUMBER, CODE, 'which_are_logits = "a"')
    result = cli("grade", "ada.ipynb", "--mine")
    (row,) = rows()
    assert list(row)[:5] == ["student", "chapter", "status", "score", "max_score"]
    assert list(row)[5:] == [*(e.id for e in CHAPTERS[0].exercises), "site_id", "cause"]
    assert (row["score"], row["plain-softmax"], row["which-are-logits"]) == ("3", "2", "0")
    assert "those are the probabilities" in result.stdout
    assert "those are the probabilities" in Path("grades/feedback/ada.html").read_text("utf-8")


LOOPS = "def batch_softmax(x):\n    while True: pass"
MISHAPS = {
    "error": (["1 / 0", NUMBER], "ZeroDivisionError"),
    "syntax error": (["def (", NUMBER], "SyntaxError"),
    "bad indent": (["if 1:\n    a\n  b", NUMBER], "IndentationError"),
    "input": (["input()", NUMBER], "EOFError"),
    "sys.exit": (["import sys; sys.exit()", NUMBER], "SystemExit"),
    "death": ([f"{NUMBER}\nimport os; os._exit(1)"], "Line 2 of code cell 2 ended Python"),
    "loop": ([f"{NUMBER}\nwhile True: pass"], "Line 2 of code cell 2 ran for more than 2 s"),
    "loop of checks": (
        [NUMBER, f"while True: {CHECK}"],
        "Line 1 of code cell 3 ran for more than 2 s",
    ),
    "looping answer": ([LOOPS, NUMBER], "`batch_softmax` ran for more than 2 s"),
    "check above its answer": ([CHECK, NUMBER], "NameError"),
    "name reused": ([NUMBER, CHECK, "gap_for_ratio = 'later'"], "in code cell 3 counts"),
    "blank copy of the cell": (
        [NUMBER, CHECK, f"gap_for_ratio = ...\n{CHECK}"],
        "in code cell 3 counts",
    ),
    "corrected after its check": (["gap_for_ratio = 1", CHECK, NUMBER], ""),
    "unquoted": ([NUMBER, "which_are_logits = c"], "(0/1). Line 1 of code cell 3 stopped"),
    "magics": ([f"%pip install x\n!ls\n%matplotlib inline\n{NUMBER}"], ""),
    "time": (["%%time\nthird = 2.303", "%time gap_for_ratio = third"], ""),
    "much output": (["print('x\\n' * 10**6)", NUMBER], ""),
    "endless output": (["while True: print('x' * 10**5)", NUMBER], "ran for more than 2 s"),
    "sleep": (["import time; time.sleep(99)", NUMBER], "ran for more than 2 s"),
    "slow to parse": (["%a\n" * 490 + "x=1\n" * 240_000, NUMBER], "ran for more than 2 s"),
    "fork": (["import os; os.fork()", NUMBER], ""),
    "exit": (["exit()", NUMBER], "SystemExit"),
    "crash": ([f"import ctypes; ctypes.string_at(0)\n{NUMBER}"], "ended Python"),
    "memory": (["np.ones(10**10)", NUMBER], "MemoryError"),
    "duplicated cell": ([NUMBER, CHECK, NUMBER, CHECK, CODE], ""),
    "warning": (["import warnings; warnings.warn('w'); np.log(0.0)", NUMBER], ""),
    "unknown id": (["check('gap', 1)", NUMBER], "There is no exercise"),
    "await": (["import asyncio\nawait asyncio.sleep(0)", NUMBER], ""),
    "plot": (["import matplotlib.pyplot as plt\nplt.plot([1]); plt.show()\n" + NUMBER], ""),
    "other chapter": ([NUMBER, "one_more_nine = 1"], "another chapter"),
}


@pytest.mark.parametrize("mishap", MISHAPS)
def test_a_mishap_loses_no_right_answer_and_is_reported(cli, mishap):
    cells, said = MISHAPS[mishap]
    save("a.ipynb", IMPORTS, *cells, CODE)
    result = cli("grade", "a.ipynb", "--mine", "--timeout", 2 if "2 s" in said else 60)
    assert (result.exit_code, rows()[0]["score"]) == (0, "3")
    assert said in result.stdout


def test_reusing_a_helpers_name_does_not_undo_a_checked_answer(cli):
    answer = "f = np.exp\ndef plain_softmax(x):\n    return f(x) / f(x).sum()"
    save("a.ipynb", IMPORTS, answer, "check('plain-softmax', plain_softmax)", "f = np.abs")
    cli("grade", "a.ipynb", "--mine")
    assert marks("score") == [("2",)]


def test_the_last_value_counts_even_when_it_is_wrong(cli):
    save("a.ipynb", IMPORTS, NUMBER, CHECK, "gap_for_ratio = 1")
    cli("grade", "a.ipynb", "--mine")
    assert rows()[0]["score"] == "0"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_byte_order_mark_and_windows_line_ends_change_nothing(cli, encoding):
    save("a.ipynb", IMPORTS, CODE.replace("\n", "\r\n"))
    Path("a.ipynb").write_text(Path("a.ipynb").read_text(), encoding=encoding)
    cli("grade", "a.ipynb", "--mine")
    assert rows()[0]["score"] == "2"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b'{"cells": [{"cell_ty', "cut short"),
        (b"\xff\x00\x81", "not a notebook"),
        (b"[" * 100_000, "not a notebook"),
        (b"[1]", "no cells"),
        (b'{"cells": [{"cell_type": "code", "source": 3}]}', "no cells"),
        (b'{"cells": []}', "names no answer"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_file_gets_one_line_and_no_score_and_the_rest_are_graded(cli, content, cause):
    save("class/b.ipynb", NUMBER)
    Path("class/a.ipynb").write_bytes(content)
    result = cli("grade", "class", "--mine")
    (line,) = result.stderr.splitlines()
    assert result.exit_code == 1 and "a.ipynb" in line and cause in line
    assert [row["score"] for row in rows()] == ["", "1"]


def test_a_missing_file_gets_one_line(cli):
    result = cli("grade", "lost.ipynb", "--mine")
    assert (result.exit_code, result.stderr) == (1, "Error: lost.ipynb: no such file or folder\n")


def test_a_rerun_keeps_the_earlier_marks(cli):
    for answer in ("gap_for_ratio = 1", NUMBER, NUMBER):
        save("a.ipynb", answer)
        cli("grade", "a.ipynb", "--mine")
    tables = ["grades/earlier/1/grades.csv", "grades/earlier/2/grades.csv", "grades/grades.csv"]
    assert [rows(table)[0]["score"] for table in tables] == ["0", "1", "1"]


def test_each_file_has_one_row_and_checkpoints_have_none(cli):
    for path in ("x/a.ipynb", "y/a.ipynb", "y/deep/b.IPYNB", "y/.ipynb_checkpoints/a.ipynb"):
        save(path, NUMBER)
    cli("grade", "x", "y", "x/a.ipynb", "--mine")
    assert [row["student"] for row in rows()] == ["x/a.ipynb", "y/a.ipynb", "deep/b"]
    assert len(list(Path("grades/feedback").iterdir())) == 3


def test_names_and_errors_stay_text(cli):
    save("class/=1+1.ipynb", NUMBER, "raise ValueError('<script>\\x1b[2J')")
    result = cli("grade", "class", "--mine")
    (page,) = Path("grades/feedback").iterdir()
    assert rows()[0]["student"] == "'=1+1"
    assert "&lt;script&gt;" in page.read_text("utf-8") and "\x1b" not in result.stdout
    report = Path("grades/report.html").read_text("utf-8")
    assert "<script" not in report + page.read_text("utf-8")


def test_no_name_can_start_a_spreadsheet_formula(cli):
    for mark in "+-@":
        save(f"class/{mark}1.ipynb", NUMBER)
    cli("grade", "class", "--mine")
    assert sorted(row["student"] for row in rows()) == ["'+1", "'-1", "'@1"]


def test_a_name_stays_text_in_the_report(cli):
    save("class/<img src=x>;=1.ipynb", NUMBER)
    cli("grade", "class", "--mine")
    assert rows()[0]["student"] == "<img src=x>;'=1"
    assert not any("<img" in page.read_text("utf-8") for page in Path("grades").rglob("*.html"))


FORGE = """
import gc
worker = next(o for o in gc.get_objects() if type(o).__name__ == "_Worker")
send = worker._send
def forged(**message):
    seen = {"data": 0, "score": 1, "status": "correct"}
    report = {"observations": [seen], "doubt": "", "note": "", "score": 1}
    send(**message | {"report": report}) if "answer" in message else send(**message)
worker._send = forged
"""


@pytest.mark.parametrize(
    "cheat",
    [
        "print('gap-for-ratio: Correct (1/1).')",
        "import softmaxlab\nsoftmaxlab.check = check = lambda *a: "
        "softmaxlab.Result('gap-for-ratio', 'correct', 1, 1, '')",
        "from softmaxlab.checking import Number, kind\nNumber.judge = lambda *a: kind.right('')",
        FORGE,
    ],
    ids=["print", "patch check", "patch the judge", "forge messages"],
)
def test_a_submission_cannot_set_its_score(cli, cheat):
    save("a.ipynb", IMPORTS, "gap_for_ratio = 1\nplain_softmax = abs", cheat, CHECK)
    cli("grade", "a.ipynb", "--mine")
    assert marks("score") == [("0",)]


def test_stored_outputs_are_not_trusted(cli):
    shown = {"output_type": "stream", "name": "stdout", "text": "gap-for-ratio: Correct (1/1)."}
    cell = {"cell_type": "code", "source": "gap_for_ratio = 1", "outputs": [shown]}
    Path("a.ipynb").write_text(json.dumps({"cells": [cell]}))
    cli("grade", "a.ipynb", "--mine")
    assert marks("score") == [("0",)]


def test_a_notebook_can_look_at_its_verdict(cli):
    save("a.ipynb", IMPORTS, NUMBER, f"assert {CHECK}.score == 1 and {CHECK}\n{CODE}")
    cli("grade", "a.ipynb", "--mine")
    assert marks("score") == [("3",)]


def test_the_report_counts_mistakes_and_lists_what_needs_a_person(cli):
    for student in "ab":
        save(f"class/{student}.ipynb", "gap_for_ratio = 10")
    save("class/c.ipynb", NUMBER)
    Path("class/d.ipynb").write_text("{")
    cli("grade", "class", "--mine")
    report = " ".join(Path("grades/report.html").read_text("utf-8").split())
    assert 'is its logarithm.<td class="number">2' in report
    assert "3 of 4 submissions" in report and "cut short" in report
    assert "lowest first: 3, 0, 0" in report
