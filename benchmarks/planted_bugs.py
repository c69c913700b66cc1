"""Plants one bug at a time in a copy of the project, and runs the tests that should catch it.

A bug in one of the library's formulas is shown only to a chapter's notebook. Arguments pick bugs
by a part of their path. The exit status is 1 if any bug goes unnoticed.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from softmaxlab.publishing.content import ROOT

CHECKS = "tests/test_check.py tests/test_exercises.py"
THEOREMS = "tests/proof/test_theorems.py"
#: The module, the right text, the wrong text, and patterns for the tests.
BUGS = [
    ("numeric/probabilities", "weights /= total", "weights /= total + 1e-9", "book/01*.ipynb"),
    ("numeric/probabilities", "log_p -= excess", "log_p += excess", "book/03*.ipynb"),
    ("numeric/probabilities", "0 - p[..., None, :]", "p[..., None, :]", "book/05*.ipynb"),
    ("numeric/weights", "result /= temperature", "result *= temperature", "book/07*.ipynb"),
    ("numeric/weights", "if temperature != 1 or not block.all(_is_moderate):", "if temperature != 1:", "book/03*.ipynb"),
    ("numeric/logarithms", "np.log1p(small)", "np.log(1 + small)", "book/03*.ipynb"),
    ("numeric/losses", "weights.excess() - weights.gaps", "weights.excess() + weights.gaps", "book/05*.ipynb"),
    ("numeric/losses", "0 - weights.ratio(others, total)", "own / total", "book/05*.ipynb"),
    ("numeric/losses", "p -= y", "p += y", "book/05*.ipynb"),
    ("numeric/smooth", "/ sharpness, best)", "* sharpness, best)", "book/04*.ipynb"),
    ("numeric/smooth", "0 - result if negated else result", "result", "book/04*.ipynb"),
    ("numeric/binary", "np.maximum(small, t >= 0)", "np.maximum(small, t <= 0)", "book/02*.ipynb"),
    ("numeric/binary", "log_ratio(2 * p - 1, rarer)", "log_ratio(p - 0.5, rarer)", "book/02*.ipynb"),
    ("numeric/binary", "np.maximum(t, 0) + log1p", "np.maximum(t, 0) - log1p", "book/04*.ipynb"),
    ("numeric/information", "return math.log(base)", "return math.log2(base)", "book/09*.ipynb"),
    ("numeric/information", "log_ratio(p - q,", "log_ratio(q - p,", "book/10*.ipynb"),
    ("numeric/sampling", "largest) ** alpha", "largest) ** (1 / alpha)", "book/07*.ipynb"),
    ("numeric/sampling", "shares(block, temperature)", "shares(block)", "book/07*.ipynb"),
    ("numeric/truncation", "x.shape[-1] - count, 0)", "x.shape[-1] - count - 1, 0)", "book/12*.ipynb"),
    ("numeric/truncation", "softmax(ranked, temperature=temperature)", "softmax(ranked)", "book/12*.ipynb"),
    ("numeric/truncation", "ranked.cumsum(-1) - 1)", "ranked.cumsum(-1) - 2)", "book/12*.ipynb"),
    ("numeric/huffman", "lightest + next_lightest", "next_lightest", "book/09*.ipynb"),
    ("numeric/ranking", "games * logistic(gaps)", "games * logistic(2 * gaps)", "book/08*.ipynb"),
    ("numeric/attention", "1 / math.sqrt(d) if", "1 / d if", "book/13*.ipynb"),
    ("numeric/attention", "if self.causal:", "if False:", "book/13*.ipynb"),
    ("theorems/ch04*", "- a = log(1 + exp(b - a))", "- a = log(1 + exp(a - b))", THEOREMS),
    ("theorems/ch04*", 'given=["a >= b"]', "given=[]", THEOREMS),
    ("theorems/ch04*", "exp(b - a)) <= log(2)", "exp(b - a)) < log(2)", THEOREMS),
    ("theorems/ch04*", "exp(-d)), d, inf) = 0", "exp(-d)), d, inf) = 1", THEOREMS),
    ("theorems/ch12*", "x[i] >= M + T * log(a)", "x[i] >= M - T * log(a)", THEOREMS),
    ("checking/number", "np.all(np.abs(given - target)", "np.any(np.abs(given - target)", CHECKS),
    ("checking/number", "slack * self.tolerance", "2 * slack * self.tolerance", CHECKS),
    ("checking/choice", "if chosen == self.correct", "if chosen <= self.correct", CHECKS),
    ("checking/code", "rtol=RELATIVE_TOLERANCE", "rtol=1e-5", CHECKS),
    ("checking/calls", '"changed": not unchanged', '"changed": False', CHECKS),
    ("checking/derivation", "if working.leap:", "if False:", CHECKS),
    ("checking/counterexample", '.outcome == "broken"', '.outcome != "unknown"', CHECKS),
    ("running/marking", 'if report["doubt"] and', "if False and", "tests/classroom/test_causes.py"),
    ("running/causes", "pending += self._uses.get(name, ())", "pass", "tests/classroom/test_causes.py"),
    ("classroom/filling", "score * book.maximum / (worth or 1)", "score", "tests/classroom/test_gradebook.py"),
    ("classroom/roster", "if len(people) > 1:", "if False:", "tests/classroom/test_gradebook.py"),
    ("classroom/roster", "holders if _is_named(person, student)", "holders", "tests/classroom/test_sites.py"),
    ("classroom/reports", "[=+@-]", "[=]", "tests/classroom/test_grade.py"),
    ("classroom/marks", "counts[c] > 1", "counts[c] > 2", "tests/classroom/test_submissions.py"),
    ("classroom/sandbox", '"--unshare-all",', '"--unshare-all", "--share-net",', "tests/classroom/test_sandbox.py"),
]  # fmt: skip


def passes(copy: Path, tests: str) -> bool:
    files = [str(file) for pattern in tests.split() for file in copy.glob(pattern)]
    command = [sys.executable, "-m", "pytest", "-x", *files]
    environment = {**os.environ, "PYTHONPATH": str(copy), "PYTHONDONTWRITEBYTECODE": "1"}
    done = subprocess.run(command, cwd=copy, env=environment, capture_output=True)
    assert done.returncode in (0, 1), done.stdout.decode()
    return done.returncode == 0


if __name__ == "__main__":
    chosen = [bug for bug in BUGS if any(part in bug[0] for part in sys.argv[1:] or [""])]
    missed = 0
    with tempfile.TemporaryDirectory() as scratch:
        skipped = shutil.ignore_patterns(".*", "site", "__pycache__")
        copy = Path(shutil.copytree(ROOT, Path(scratch, "copy"), ignore=skipped))
        for tests in sorted({bug[3] for bug in chosen}):
            assert passes(copy, tests), f"{tests} fails with no bug"
        for module, right, wrong, tests in chosen:
            (file,) = copy.glob(f"softmaxlab/{module}.py")
            source = file.read_text("utf-8")
            assert right in source, f"{module} no longer has {right}"
            file.write_text(source.replace(right, wrong, 1), "utf-8")
            survived = passes(copy, tests)
            file.write_text(source, "utf-8")
            missed += survived
            print("MISSED" if survived else "caught", module, wrong, flush=True)
    print(f"{len(chosen) - missed} of {len(chosen)} caught")
    raise SystemExit(missed > 0)
