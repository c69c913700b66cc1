import importlib.util
import json
import resource
import subprocess
import sys
from pathlib import Path

import pytest

from softmaxlab.problems import CHAPTERS, EXERCISES


def test_exercises_as_json_and_as_a_table(cli):
    listed = json.loads(cli("exercises", "--json").stdout)
    assert {"id": "plain-softmax", "chapter": 1, "kind": "code", "points": 2} in listed
    assert len(listed) == len(EXERCISES) == len(cli("exercises").stdout.splitlines()) - 1


def test_start_never_overwrites_work(cli):
    cli("start", "a/b")
    assert sorted(path.stem for path in Path("a/b").iterdir()) == [c.stem for c in CHAPTERS]
    Path("a/b/01-scores.ipynb").write_text("my work")
    Path("a/b/02-logistic.ipynb").unlink()
    result = cli("start", "a/b")
    assert result.exit_code == 0 and "Kept" in result.stdout
    assert Path("a/b/01-scores.ipynb").read_text() == "my work"
    assert Path("a/b/02-logistic.ipynb").exists()


def test_a_folder_that_cannot_be_made_gets_one_line(cli):
    Path("file").write_text("")
    result = cli("start", "file/inside")
    assert result.exit_code == 1 and len(result.stderr.splitlines()) == 1


def test_a_full_disk_leaves_no_half_written_notebook(cli):
    def full():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    command = [sys.executable, "-B", "-m", "softmaxlab", "start", "work"]
    done = subprocess.run(command, preexec_fn=full, capture_output=True, text=True)
    assert done.returncode == 1 and "01-scores.ipynb" in done.stderr
    assert not list(Path("work").iterdir())


@pytest.mark.parametrize("seconds", ["nan", "0", "inf"])
def test_a_time_limit_must_be_a_number_of_seconds(cli, seconds):
    assert "--timeout" in cli("grade", ".", "--timeout", seconds).stderr


def test_book_keeps_out_of_a_folder_with_other_files(cli):
    Path("index.html").write_text("mine")
    assert "holds other files" in cli("book", "--out", ".").stderr
    assert Path("index.html").read_text() == "mine"


@pytest.mark.parametrize(("args", "extra"), [(["book"], "book"), (["grade", "."], "classroom")])
def test_a_missing_extra_is_named_in_one_line(cli, monkeypatch, args, extra):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    (line,) = cli(*args).stderr.splitlines()
    assert f"[{extra}]" in line


@pytest.mark.parametrize(
    ("args", "status", "said"),
    [
        (["softmax(x)[i] < 1", "--given", "n >= 2"], 0, "Proved"),
        (["softmax(x)[i] < 1"], 1, "Refuted. At n = 1"),
        (["log(cosh(t)) <= t^2 / 2"], 1, "Undecided"),
        (["-exp(h) < 0"], 0, "Read as: -exp(h) < 0"),
        (["sum(i, p[i]) = 1", "--book"], 0, "Proved"),
        (["1/2x = 1"], 2, "^"),
        (["a < a + 2", "--proof", "steps.txt"], 0, "Proved"),
        (["a < a + 3", "--proof", "steps.txt"], 1, "Incomplete"),
    ],
)
def test_prove_exits_with_0_only_when_proved(cli, args, status, said):
    Path("steps.txt").write_text("a < a + 1\r\n  ≤ a + 2\r\n", encoding="utf-8-sig")
    result = cli("prove", *args)
    assert result.exit_code == status and said in result.output


def test_the_pdf_without_tex_names_the_packages(cli, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "texlive-xetex" in cli("book", "--pdf").stderr
