"""A failure costs only what depends on it, and one that may be ours goes to a person."""

import json
import sys
from pathlib import Path

import pytest
from notebooks import CODE, IMPORTS, NUMBER, marks, rows, save

from softmaxlab.problems import EXERCISES

WRONG = "raise_one_score = [1, 0, 0]"
HARMLESS = {
    "unused import": ["import no_such_package, numpy as np", CODE],
    "Colab": ["from google.colab import drive\ndrive.mount('/x')\nimport numpy as np", CODE],
    "under a magic": [
        "%%time\n%matplotlib inline\nimport no_such_package\nimport numpy as np",
        CODE,
    ],
    "captured": ["%%capture\n%pip install x\nimport no_such_package\nimport numpy as np", CODE],
    "scratch work": [IMPORTS, "import no_such as t\nx = t.ones(3)\nprint(np.sum(x))", CODE],
    "lost extension": ["%load_ext no_such_extension", IMPORTS, CODE],
    "missing file": [IMPORTS, "data = open('data.csv').read()", CODE],
    "type hint": [IMPORTS, CODE.replace("(x):", "(x: NDArray) -> torch.Tensor:")],
    "f-string": [IMPORTS, CODE.replace("np.exp(x) /", 'np.exp(x) * len(f"{"a"!s:>{1}}") /')],
    "helper below": [
        IMPORTS,
        "def plain_softmax(x): return f(x)",
        CODE.replace("plain_softmax", "f"),
    ],
}


def grade(cli, *cells):
    save("a.ipynb", *cells)
    cli("grade", "a.ipynb", "--mine", "--timeout", 3)
    return rows()[0]


@pytest.mark.parametrize("case", HARMLESS)
def test_a_failure_that_no_answer_depends_on_costs_nothing(cli, case):
    row = grade(cli, *HARMLESS[case], NUMBER, WRONG)
    assert (row["status"], row["score"]) == ("graded", "3")


OURS = {
    "package": (["import no_such as t", "gap_for_ratio = t.log(10)"], "no_such"),
    "through a helper": (
        ["def f(x): return t.exp(x)", "import no_such as t", "def plain_softmax(x): return f(x)"],
        "no_such",
    ),
    "inside the answer": (["def plain_softmax(x):\n    import no_such"], "no_such"),
    "star": (["from no_such import *", "gap_for_ratio = log(10)"], "no_such"),
    "stale value": (["gap_for_ratio = 0", "import no_such\ngap_for_ratio += no_such.x"], "no_such"),
    "list left empty": (
        ["import no_such\nv = [0]\nv.append(no_such.x)", "gap_for_ratio = sum(v)"],
        "no_such",
    ),
    "caught": (
        [
            "try:\n    import no_such\n    gap_for_ratio = no_such.x\nexcept ImportError:\n    gap_for_ratio = 0"
        ],
        "no_such",
    ),
    "file": (["gap_for_ratio = float(open('ratio.txt').read())"], "ratio.txt"),
    "script": (["%run helper.py", "gap_for_ratio = found"], "helper.py"),
    "keyboard": (["gap_for_ratio = float(input())"], "EOFError"),
    "memory": ([IMPORTS, "gap_for_ratio = np.ones(10**10).sum()"], "MemoryError"),
    "slow statement": (["gap_for_ratio = sum(range(10**15))"], "ran for more than 3 s"),
    "slow answer": (["def plain_softmax(x):\n    while True: pass"], "ran for more than 3 s"),
    "chance": ([IMPORTS, "gap_for_ratio = np.random.default_rng().random()"], "no seed"),
    "out of order": (["gap_for_ratio = np.log(10)", IMPORTS], "np is set further down"),
    "through a global": (
        ["def main():\n    global r\n    import no_such\n    r = 1", "main()", "gap_for_ratio = r"],
        "no_such",
    ),
    "files listed": (
        ["import glob\nfound = glob.glob('*.txt')", "gap_for_ratio = len(found)"],
        "looks for files",
    ),
    "chance, by name": (["from random import uniform", "gap_for_ratio = uniform(0, 1)"], "no seed"),
    "later Python": (["import math", "gap_for_ratio = math.to_come(10)"], "to_come"),
    "old alias": ([IMPORTS, "gap_for_ratio = np.math.log(10)"], "math"),
    "older NumPy": ([IMPORTS, "gap_for_ratio = min(np.Inf, 2.303)"], "was removed"),
}


@pytest.mark.parametrize("case", OURS)
def test_points_that_we_may_have_lost_go_to_a_person_with_the_cause(cli, case):
    cells, cause = OURS[case]
    row = grade(cli, *cells, WRONG)
    assert row["status"] == "review" and cause in row["cause"]
    assert "raise-one-score" not in row["cause"]


def test_changing_a_list_for_a_later_exercise_does_not_undo_an_answer(cli):
    row = grade(cli, "v = {'x': [1, 0], 'b': 2}\nbreak_scaling = v", "v['b'] = 1")
    assert row["score"] == "1"


def test_a_cache_does_not_hide_a_borrowed_function(cli):
    helper = "import functools, softmaxlab\nf = functools.cache(softmaxlab.softmax)"
    row = grade(cli, helper, "def plain_softmax(x): return f(tuple(x))")
    assert (row["status"], row["score"]) == ("review", "0")


def test_newer_syntax_earns_its_mark_or_goes_to_a_person(cli):
    row = grade(cli, f"type Scores = list[float]\n{NUMBER}")
    if sys.version_info >= (3, 12):
        assert (row["status"], row["score"]) == ("graded", "1")
    else:
        assert row["status"] == "review" and "newer Python" in row["cause"]


@pytest.mark.parametrize(
    "cell",
    [
        "gap_for_ratio = np.lg(10)",
        "gap_for_ratio = (",
        "def plain_softmax(): return 1",
        "np.random.seed(1)\ngap_for_ratio = np.random.rand()",
    ],
)
def test_a_students_own_mistake_is_just_wrong(cli, cell):
    row = grade(cli, "import no_such_package", IMPORTS, cell)
    assert (row["status"], row["score"]) == ("graded", "0")


@pytest.mark.parametrize(
    "draw",
    [
        "np.random.rand()",
        "np.random.default_rng().random()",
        "__import__('random').random()",
        "__import__('scipy.stats').stats.norm.rvs()",
        "hash('text')",
    ],
)
def test_a_regrade_repeats(cli, draw):
    save("a.ipynb", IMPORTS, f"gap_for_ratio = {draw}")
    first, second = (cli("grade", "a.ipynb", "--mine", "--out", out).stdout for out in "xy")
    assert "You gave" in first and first.partition("Wrote")[0] == second.partition("Wrote")[0]


def test_a_table_of_the_public_inputs_goes_to_a_person_and_the_seed_is_kept(cli):
    kind = EXERCISES["plain-softmax"].kind
    table = {str(list(map(float, x))): kind.reference(x).tolist() for (x,) in kind._cases}
    save("a.ipynb", f"def plain_softmax(x): return {table}.get(str(x.tolist()), x)")
    causes = []
    for arguments in ([], [], ["--seed", 7], ["--seed", 7, "--out", "other"]):
        cli("grade", "a.ipynb", "--mine", *arguments)
        causes += [
            row["cause"]
            for row in rows(f"{'other' if 'other' in arguments else 'grades'}/grades.csv")
        ]
    assert marks("status", "score") == [("review", "0")] and "fresh" in causes[0]
    assert causes[0] == causes[1] != causes[2] == causes[3]
    assert json.loads(Path("grades/record.json").read_text())["seed"] == 7


SEND = "import gc; pipe = next(o for o in gc.get_objects() if type(o).__name__ == '_Worker')._outward\n"
BLOAT = {
    "deep message": SEND
    + """pipe.write(b'{"judge": "lone-leader", "observation": ' + b'[' * 980 + b']' * 980 + b'}\\n'); pipe.flush()""",
    "long message": SEND
    + """pipe.write(b'{"answer": "lone-leader", "report": [' + b'[],' * 6_000_000 + b'[]]}\\n'); pipe.flush()""",
    "long name": "for k in range(9): pass\nraise type('E' * 9_000_000, (Exception,), {})",
    "raising answer": "def batch_softmax(x): raise type('E' * 9_000_000, (Exception,), {})",
    "long answer": "lone_leader = 'd' * 30_000_000",
    "large result": "def batch_softmax(x): return np.random.default_rng(0).random(100_000)",
}


@pytest.mark.parametrize("case", BLOAT)
def test_nothing_that_a_notebook_sends_stops_or_bloats_the_run(cli, case):
    row = grade(cli, IMPORTS, NUMBER, BLOAT[case], CODE)
    assert row["score"] == "3"
    assert sum(path.stat().st_size for path in Path("grades").rglob("*")) < 50_000
