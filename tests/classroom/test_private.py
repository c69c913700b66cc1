"""An instructor's own exercises, from the example in the guide; and the Gradescope autograder."""

import json
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import nbformat
import pytest
from notebooks import IMPORTS, NUMBER, marks, save

from softmaxlab.problems import CHAPTERS
from softmaxlab.publishing.content import ROOT

GUIDE = (ROOT / "docs" / "teaching.md").read_text("utf-8")
MODULE = re.search(r"```python\n(.*?CHAPTER = .*?)```", GUIDE, re.DOTALL)[1]
ANSWERS = (
    IMPORTS,
    "third_share = 0.844",
    "def least_share(x):\n    return 1 / np.exp(x - x.min()).sum()",
)


@pytest.fixture
def module(cli):
    Path("quiz.py").write_text(MODULE)
    return "--exercises", "quiz.py"


def test_students_get_no_answer_and_no_check(cli, module):
    cli("start", "work", *module)
    (path,) = Path("work").iterdir()
    nbformat.validate(nbformat.read(path, 4))
    text = path.read_text()
    assert "third_share = ..." in text
    assert not any(secret in text for secret in ("0.84", "check(", "800", "largest share"))
    cli("grade", "work", "--mine", *module)
    assert marks("chapter", "status", "score", "max_score") == [("101", "graded", "0", "3")]


def test_they_are_graded_beside_the_books(cli, module):
    save("class/a.ipynb", *ANSWERS)
    save("class/b.ipynb", NUMBER)
    cli("grade", "class", "--mine", *module)
    assert marks("chapter", "score") == [("101", "3"), ("1", "1")]


def test_a_submission_can_neither_find_nor_guess_the_answer(cli, module):
    search = """
import gc
numbers = [o for o in gc.get_objects() if type(o).__name__ == "Number"]
assert numbers
third_share = float(max(number.value for number in numbers))
"""
    guess = "third_share = next((g for g in (0.5, 0.844) if check('third-share', g)), 0)"
    save("class/a.ipynb", IMPORTS, search)
    save("class/b.ipynb", IMPORTS, guess)
    cli("grade", "class", "--mine", *module)
    assert marks("score") == [("0",), ("0",)]
    assert not any("stopped" in page.read_text() for page in Path("grades/feedback").iterdir())


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("CHAPTER =", "chapter =", "must set CHAPTER"),
        ("(third_share, least_share)", "(third_share)", "a tuple of exercises"),
        ("101", "1", "two chapters have the number 1"),
        ('"third-share"', '"gap-for-ratio"', "already taken"),
        ('"third-share"', '"3rd share"', "cannot be a variable"),
        ("Number(", "Numbr(", "quiz.py, line"),
    ],
)
def test_a_fault_in_the_module_is_named(cli, module, old, new, cause):
    Path("quiz.py").write_text(MODULE.replace(old, new))
    (line,) = cli("start", "work", *module).stderr.splitlines()
    assert cause in line


HEADER = """
import numpy as np
from softmaxlab import softmax
from softmaxlab.checking import *
"""


def write_quiz(kind):
    exercise = f'Exercise("quiz-one", "One", "?", {kind}, hints=())'
    Path("quiz.py").write_text(f'{HEADER}CHAPTER = Chapter(101, "quiz", "Quiz", ({exercise},))')
    return "--exercises", "quiz.py"


@pytest.mark.parametrize("command", [("start", "out"), ("grade", "a.ipynb"), ("gradescope",)])
@pytest.mark.parametrize(
    ("kind", "cause"),
    [
        ('Code("x", [([1.0],)], lambda x: x.minimum())', "reference fails. On `x = [1]` it raised"),
        ('Code("x", [([1.0],)], lambda x: None)', "returned `None`"),
        ('Code("x", [([1.0], 2)], lambda x, y: x)', "not a tuple of `x`"),
        ('Code("x", [([800.0],)], lambda x: np.exp(x) / np.exp(x).sum())', "result is NaN"),
        ("0.84", "must be a kind of answer"),
        ('Code("x", [], softmax)', "no cases"),
        ('Proof("softmax(2 * x)[i] = softmax(x)[i]")', "claim is false"),
        ('Proof("a +")', "ReadError"),
        ('Counterexample("softmax(x)[i] > 0", ["x[]"], "")', "claim is true"),
        ('Counterexample("b * x[i] > 0", ["x"], "")', "leave out b and x[]"),
        ('Formula("a + b", using=["a"])', "own value does not pass"),
        ("Number(np.nan, 0.1)", "not made of finite numbers"),
        ('Choice([Option("a", "no")], "")', "none is right"),
    ],
)
def test_a_faulty_key_is_refused_before_it_is_used(cli, command, kind, cause):
    save("a.ipynb", "quiz_one = 1")
    result = cli(*command, *write_quiz(kind))
    assert result.exit_code == 1 and "exercise quiz-one" in result.stderr and cause in result.stderr
    assert {path.name for path in Path().iterdir()} <= {"a.ipynb", "quiz.py", "__pycache__"}


@pytest.mark.parametrize(
    ("case", "right", "wrong"),
    [
        ("[1.0, np.nan]", "return np.nansum(x)", "x[:] = 0; return 1"),
        ('{"a": 1.0}', "return x['a']", "return x.pop('a')"),
        ('{"a": [[1], [1, 2]]}', "return x['a'][0][0]", "return x['a'][0].pop()"),
        ("__import__('functools').partial(abs, 1)", "return x()", "return 2"),
    ],
)
def test_inputs_may_hold_nan_and_dictionaries(cli, case, right, wrong):
    for name, body in {"a": right, "b": wrong}.items():
        save(f"class/{name}.ipynb", IMPORTS, f"def quiz_one(x): {body}")
    cli("grade", "class", "--mine", *write_quiz(f'Code("x", [({case},)], lambda x: 1)'))
    assert marks("status", "score") == [("graded", "1"), ("graded", "0")]


def test_a_parameter_may_have_a_default(cli):
    save("a.ipynb", "def quiz_one(x, t=1): return x * t")
    cli(
        "grade",
        "a.ipynb",
        "--mine",
        *write_quiz('Code("x, t=1", [(2,), (2, 3)], lambda x, t=1: x * t)'),
    )
    assert marks("score") == [("1",)]


def test_a_check_that_crashes_goes_to_a_person(cli):
    save("a.ipynb", "quiz_one = 5")
    cli("grade", "a.ipynb", "--mine", *write_quiz('Number(1, 0, mistakes=[("oops", "")])'))
    assert marks("status") == [("review",)] and "check failed" in marks("cause")[0][0]


def test_a_second_guess_goes_to_a_person(cli, module):
    save("class/a.ipynb", "third_share = 0.844", "1 / 0\nthird_share = 0.5")
    cli("grade", "class", "--mine", *module)
    assert marks("status", "score") == [("review", "0")]


def test_comparing_with_scipy_at_the_end_does_not_make_an_answer_borrowed(cli, module):
    own = "def softmax(x):\n    w = np.exp(x - x.max())\n    return w / w.sum()"
    answer = "def least_share(x):\n    return softmax(x).min()"
    save("a.ipynb", IMPORTS, own, answer, "from scipy.special import softmax")
    cli("grade", "a.ipynb", "--mine", *module)
    assert marks("status", "score") == [("graded", "2")]


def test_the_pinned_packages_go_with_the_python_that_they_came_with(cli):
    cli("gradescope", 1)
    with zipfile.ZipFile("autograder.zip") as archive:
        assert archive.read("python-version").decode() == "{}.{}\n".format(*sys.version_info)
        assert '--python "$(cat python-version)"' in archive.read("setup.sh").decode()
        pinned = {
            line.partition("==")[0] for line in archive.read("requirements.txt").decode().split()
        }
    assert {"ipython", "libcst", "psutil"} <= pinned


@pytest.mark.skipif(not shutil.which("bwrap"), reason="needs bubblewrap")
def test_the_gradescope_autograder(cli, module):
    Path("quiz_numbers.py").write_text("LARGE = [800.0, 799.0]")
    Path("quiz.py").write_text(
        "from quiz_numbers import LARGE\n" + MODULE.replace("[800.0, 799.0]", "LARGE")
    )
    cli("gradescope", 1, *module)
    assert "File exists" in cli("gradescope", 1).stderr
    with zipfile.ZipFile("autograder.zip") as archive:
        assert all(
            archive.getinfo(n).external_attr >> 16 & 1 for n in ("setup.sh", "run_autograder")
        )
        archive.extractall("autograder/source")
    root = Path("autograder")
    shutil.copy(root / "source" / "run_autograder", root)
    (root / "results").mkdir()
    (root / "venv" / "bin").mkdir(parents=True)  # In place of what setup.sh installs.
    (root / "venv" / "bin" / "python").write_text(f'#!/bin/sh\nexec "{sys.executable}" "$@"')
    (root / "venv" / "bin" / "python").chmod(0o755)

    def results():
        subprocess.run(["bash", root / "run_autograder"], check=True)
        return json.loads((root / "results" / "results.json").read_text())

    assert results()["score"] == 0 and "no notebook for chapter 1" in results()["output"]
    save(root / "submission" / "a.ipynb", NUMBER)
    save(root / "submission" / "b.ipynb", *ANSWERS)
    tests = results()["tests"]
    assert sum(test["score"] for test in tests) == 4
    assert sum(test["max_score"] for test in tests) == CHAPTERS[0].points + 3
    for test in tests:
        assert test["status"] == ("passed" if test["score"] == test["max_score"] else "failed")
        assert test["visibility"] == ("after_published" if "101." in test["name"] else "visible")
        assert test["output"] and test["output_format"] == "text"

    for path in (root / "submission").iterdir():
        path.unlink()
    spy = "seen = []\ndef least_share(x):\n    seen.append(x.tolist())\n    return 0"
    for others in (
        "",
        "third_share = 1\n" + " = ".join(e.variable for e in CHAPTERS[0].exercises) + " = 0",
    ):
        telling = (
            "check('least-share', least_share)",
            "gap_for_ratio = str(seen[1:])",
            "raise Exception(seen)",
        )
        save(root / "submission" / "a.ipynb", IMPORTS, others, NUMBER, spy, *telling)
        found = results()
        shown = [test for test in found["tests"] if test["visibility"] == "visible"]
        assert shown and "800" not in json.dumps([found["output"], shown])
