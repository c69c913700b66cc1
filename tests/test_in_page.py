"""The page's Python: typed answers as a notebook and back, and their marks."""

import csv
import json
import random
from pathlib import Path

import nbformat
import pytest

from softmaxlab.problems import CHAPTERS
from softmaxlab.publishing import in_page, solutions

PLAIN, CENTRED, BATCH, GAP = "plain-softmax", "centred-scores", "batch-softmax", "gap-for-ratio"
SOFTMAX = "def plain_softmax(x):\n    return np.exp(x) / np.exp(x).sum()"
BY_ROWS = "def batch_softmax(x):\n    return [*map(plain_softmax, x)]"


class Page:
    """What the page's scripts do, with their records in a dictionary."""

    def __init__(self, chapter=1):
        self.chapter, self.records = chapter, {}

    def ask(self, task, *arguments):
        request = json.dumps([task, self.chapter, self.records, *arguments])
        reply = json.loads(in_page.serve(request, lambda step: None))
        if "error" in reply:
            raise ValueError(reply["error"])
        return reply["value"]

    def mark(self, *names):
        for name, result in self.ask("mark", names, []).items():
            self.records.setdefault(name, {"answer": {}})["result"] = result

    def check(self, name, answer):
        self.records[name] = {"answer": {"cell": answer} if isinstance(answer, str) else answer}
        self.mark(name)
        return self.records[name]["result"]

    def load(self, text):
        loaded = self.ask("load", text)
        self.records |= {name: {"answer": answer} for name, answer in loaded["answers"].items()}
        self.records["notebook"] = {"answer": {"cells": loaded["layout"]}}
        self.mark(*self.records)
        return loaded

    @property
    def scores(self):
        results = {name: record.get("result", {}) for name, record in self.records.items()}
        return {name: result["score"] for name, result in results.items() if result.get("score")}


def sources(notebook):
    return [(cell["cell_type"], cell["source"]) for cell in json.loads(notebook)["cells"]]


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        (GAP, {"value": "np.log(10)"}),
        ("divide-by-total", {"value": "a, c"}),
        ("break-counts", {"x": "[2, 1, 0]"}),
        ("break-scaling", {"x": "", "b": "2"}),
        ("lone-leader", {"value": "a '\" \\ b"}),
        ("prove-gaps-only", {"value": 'one\n"""\ntwo \\'}),
        ("prove-gaps-only", {"value": "λ\n  ≤ 2  # why"}),
        (GAP, {"cell": "ten = 10\ngap_for_ratio = np.log(ten)"}),
        (GAP, {"value": "2.3  # from the table"}),
        (GAP, {"value": "2.303."}),
        (GAP, {"cell": "gap_for_ratio = 1 ^ 2"}),
        (PLAIN, {"cell": "plain_softmax = abs"}),
        (PLAIN, {"cell": "\n  def softmax_of_x(x):\n    return (\n\n"}),
        (
            PLAIN,
            {"cell": f"{SOFTMAX}\ncheck('plain-softmax', plain_softmax)\nhint('plain-softmax')"},
        ),
        (BATCH, {"cell": SOFTMAX}),
    ],
)
def test_an_answer_survives_a_download_and_a_load(name, answer):
    page = Page()
    page.records[name] = {"answer": answer}
    notebook = page.ask("download")
    nbformat.validate(nbformat.reads(notebook, 4))
    assert Page().load(notebook)["answers"] == {name: answer}


def test_loading_a_fresh_download_replaces_nothing_and_another_says_how_much():
    page = Page()
    page.check(GAP, {"value": " 10^1 "})
    page.check("break-counts", {"x": "2, 1"})
    notebook = page.ask("download")
    assert page.load(notebook)["replaces"] == 0 and page.records[GAP]["answer"] == {
        "value": " 10^1 "
    }
    page.check(GAP, {"value": "3"})
    assert page.load(notebook)["replaces"] == 1


def test_a_loaded_notebook_keeps_every_cell_in_its_place():
    cells = [
        ("code", "import numpy as np"),
        ("markdown", "My notes"),
        ("code", "def normalise(w):\n    return w / w.sum()"),
        ("code", BY_ROWS),
        ("code", "def plain_softmax(x):\n    return normalise(np.exp(x))\ngap_for_ratio = 2.303"),
    ]
    page = Page()
    page.load("\ufeff" + json.dumps({"cells": [{"cell_type": t, "source": s} for t, s in cells]}))
    assert page.scores == {PLAIN: 2, BATCH: 2, GAP: 1} and sources(page.ask("download")) == cells
    assert page.check("which-are-logits", {"value": "c"})["status"] == "correct"
    assert sources(page.ask("download"))[1:6] == cells
    other = json.dumps({"cells": [{"cell_type": "code", "source": "raise_one_score = 1"}]})
    assert page.ask("load", other)["replaces"] == 3


@pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda chapter: chapter.stem)
def test_each_solution_earns_full_marks_in_the_form_that_the_page_shows(chapter):
    page, worked = Page(chapter.number), solutions.solutions(chapter)
    for e in chapter.exercises:
        page.records[e.id] = {"answer": solutions.as_typed(e, worked[e.id])}
        assert list(page.records[e.id]["answer"]) == [field.name for field in e.kind.fields()]
    page.mark(*page.records)
    assert page.scores == {e.id: e.points for e in chapter.exercises}


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        *((GAP, {"value": typed}) for typed in ["2.303", " 23.03 / 10^1 ", "−np.log(0.1)"]),
        *(
            ("break-scaling", {"x": typed, "b": "2"})
            for typed in [
                "np.log(2), 0",
                "(1/2), 0",
                "(1, 0)",
                "[1, 0],",
                "x = 1, 0  # mine",
                "np.log([1, 2])",
            ]
        ),
        ("lone-leader", {"value": 'lone_leader = "exp(d) / (exp(d) + n - 1)"'}),
        (PLAIN, f"%%time\n{SOFTMAX}"),
        (PLAIN, f"{SOFTMAX}\nprint(plain_softmax([1, None]))"),
        (
            BATCH,
            "# Like plain_softmax\n" + SOFTMAX.replace("plain", "batch")[:-1] + "1)[:, None]",
        ),
    ],
)
def test_right_answers_as_people_type_them(name, answer):
    page = Page()
    page.check(PLAIN, "def plain_softmax(:")
    assert page.check(name, answer)["status"] == "correct"


@pytest.mark.parametrize(
    ("name", "answer", "status", "said"),
    [
        (GAP, {"value": " "}, "unanswered", "Give an answer first."),
        (
            PLAIN,
            "def plain_softmax(x):\n    return ...\n    return x",
            "unanswered",
            "place of `...`",
        ),
        (BATCH, BY_ROWS, "wrong", "still blank"),
        (GAP, "a = 1\na + 1", "wrong", "does not set `gap_for_ratio`"),
        (GAP, {"value": "1 2"}, "wrong", "I could not read that"),
        ("break-scaling", {"x": "1, 0"}, "wrong", "Give a value for `b` too."),
        ("break-scaling", {"x": "1, 0", "b": "0,5"}, "wrong", "`b` should be one number"),
        (PLAIN, "def softmax(x): return x", "wrong", "defines `softmax`, and the answer must be"),
        (PLAIN, "def plain_softmax(x):\n    return y", "wrong", "at line 2 of exercise 1.3"),
        (PLAIN, "\ndef plain_softmax(:", "wrong", "Line 2 of exercise 1.3"),
        (PLAIN, "%%time\n\n1 / 0\nplain_softmax = x", "wrong", "Line 4 of exercise 1.3"),
        (PLAIN, "from no_such import f as plain_softmax", "undecided", "This page has only NumPy"),
        ("prove-gaps-only", {"value": "p[i]\n= softmax(x)[i]"}, "wrong", "\n  line 2    = "),
    ],
)
def test_messages_speak_of_the_page_and_give_the_line(name, answer, status, said):
    result = Page().check(name, answer)
    assert result["status"] == status and said in result["feedback"]


def test_what_an_answer_prints_is_shown_and_cut_short():
    page = Page()
    printing = "display([1, 2])\ndef plain_softmax(x):\n    print(x.shape)\n    return x"
    assert page.check(PLAIN, printing)["printed"] == "[1, 2]\n(3,)"
    printed = page.check(BATCH, "for i in range(100000): print(i)")["printed"]
    assert printed.count("\n") == 20 and printed.endswith("(the rest was cut)")


def test_a_stopped_answer_is_tried_again_when_one_that_it_uses_is_checked():
    page = Page()
    page.records = {PLAIN: {"answer": {"cell": SOFTMAX}}, BATCH: {"answer": {"cell": BY_ROWS}}}
    stopped = [["exercise 1.13", "2", BATCH, "ran for more than 10 s"]]
    page.records[BATCH]["result"] = page.ask("mark", [BATCH], stopped)[BATCH]
    page.check(GAP, {"value": "1"})
    assert page.records[BATCH]["result"]["status"] == "undecided"
    page.check(PLAIN, SOFTMAX)
    assert page.scores == {PLAIN: 2, BATCH: 2}


def test_changing_an_answer_changes_the_marks_of_those_that_use_it():
    page = Page()
    page.check(PLAIN, SOFTMAX)
    page.check(BATCH, BY_ROWS)
    page.records[GAP] = {"answer": {"value": "2.303"}}  # It has not been checked.
    assert page.scores == {PLAIN: 2, BATCH: 2}
    page.check(PLAIN, SOFTMAX.replace("sum", "max"))
    assert page.scores == {}


@pytest.mark.parametrize(
    "harm",
    [
        "np.exp = None",
        "import builtins; builtins.abs = None",
        "np.seterr(all='raise')",
        "np.extra = 1",
        "import mpmath; mpmath.mp.dps = 1",
    ],
)
def test_what_one_check_does_to_python_is_gone_by_the_next(harm):
    page = Page()
    page.check(PLAIN, harm)
    tidy = "assert not hasattr(np, 'extra') and abs(1) and np.geterr()['over'] == 'warn'"
    tidy += " and __import__('mpmath').mp.dps >= 15"
    result = page.check(PLAIN, f"{tidy}\n{SOFTMAX}")
    assert (result["status"], result["notes"]) == ("correct", [])


@pytest.mark.parametrize("text", ["", "{", "[]", '{"cells": [1]}'])
def test_a_file_that_is_no_notebook_gets_its_cause(text):
    with pytest.raises(ValueError, match=r"cannot be loaded: (the file|it) is"):
        Page().load(text)


#: Answers that use, shadow and copy each other, and lines that get typed around them.
BODIES = {
    PLAIN: [SOFTMAX, SOFTMAX.replace("sum", "max"), "def plain_softmax(x): return norm(np.exp(x))"],
    "likeliest-class": ["def likeliest_class(x): return np.argmax(batch_softmax(x / 1e4), 1)"],
    CENTRED: [
        "def centred_scores(q): return np.log(q) - sum(np.log(q)) / len(q)",
        "def centred_scores(q): return [math.log(p) - np.log(q).mean() for p in q]",
    ],
    BATCH: [BY_ROWS, "def batch_softmax(x): return [norm(w) for w in np.exp(x)]"],
}
LINES = [
    *("import math", "sum = 3", "def norm(w): return w / w.sum()", "def norm(w): return w"),
    *("1 / 0", "def broken(:", "np.exp = np.abs", "del np", "# plain_softmax", "ten = 10"),
    *("gap_for_ratio = 1", "print(plain_softmax([1, 2]))", "import no_such", "%time ten = 10"),
]
FORMS = {GAP: [{"value": "np.log(ten)"}, {"value": "2.303"}], "break-counts": [{"x": "2, 1"}]}


def test_the_page_the_download_grade_and_loading_it_back_all_agree(cli):
    rng, expected = random.Random(11), {}
    for number in range(40):
        page = Page()
        for name in rng.choices([*BODIES, *FORMS], k=8):
            if name in FORMS:
                page.check(name, rng.choice(FORMS[name]))
                continue
            body = rng.choice(BODIES[name if rng.random() < 0.8 else rng.choice(list(BODIES))])
            before, after = (rng.sample(LINES, rng.randrange(3)) for _ in range(2))
            page.check(name, "\n".join([*before, body, *after]))
        notebook, other = page.ask("download"), Page()
        other.load(notebook)
        assert other.scores == page.scores
        assert sources(other.ask("download")) == sources(notebook)
        Path(f"{number}.ipynb").write_text(notebook)
        expected[str(number)] = page.scores
    cli("grade", ".", "--mine")
    table = csv.DictReader(Path("grades/grades.csv").read_text("utf-8").splitlines())
    ids = [e.id for e in CHAPTERS[0].exercises]
    assert {r["student"]: {n: float(r[n]) for n in ids if float(r[n])} for r in table} == expected
    assert len({str(scores) for scores in expected.values()}) > 10
