"""Whatever earns a mark in ipykernel earns it from `grade`."""

import json
import os
import subprocess

import pytest
from click.testing import CliRunner
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from jupyter_habits import FILES, NOTEBOOKS
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook
from notebooks import rows, save

from softmaxlab.cli import main
from softmaxlab.problems import CHAPTERS

VARIABLES = {e.id: e.variable for e in CHAPTERS[0].exercises}
#: What `input()` would have given is unknown.
FOR_A_PERSON = {"exit-interrupt-and-input-stop-one-cell": {"gap-for-ratio"}}


def lay_out(folder, name):
    save(folder / "work.ipynb", *NOTEBOOKS[name])
    for path, text in FILES.get(name, {}).items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)


def scores_in_ipykernel(folder, name):
    scores = folder / "scores.json"
    last = f"""
import json, pathlib, softmaxlab
found = {{i: softmaxlab.check(i, globals().get(v)).score for i, v in {VARIABLES}.items()}}
pathlib.Path({str(scores)!r}).write_text(json.dumps(found))
"""
    notebook = new_notebook(cells=[*map(new_code_cell, [*NOTEBOOKS[name], last])])
    kernel = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    NotebookClient(notebook, kernel, allow_errors=True, timeout=120).execute(
        cleanup_kc=True,
        cwd=folder,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"IPYTHONDIR": str(folder / ".ipython")},
    )
    return {name: score for name, score in json.loads(scores.read_text()).items() if score}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("habits")
    for name in NOTEBOOKS:
        lay_out(folder / "class" / name, name)
    CliRunner().invoke(main, ["grade", f"{folder}/class", "--mine", "--out", f"{folder}/out"])
    return {row["student"]: row for row in rows(folder / "out" / "grades.csv")}


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_a_notebook_earns_what_it_does_in_ipykernel(graded, tmp_path, name):
    lay_out(tmp_path, name)
    earned, row = scores_in_ipykernel(tmp_path, name), graded[f"{name}/work"]
    assert earned
    lost = {exercise for exercise, score in earned.items() if float(row[exercise]) < score}
    assert lost == FOR_A_PERSON.get(name, set()), row["cause"]
    assert row["status"] == ("review" if lost else "graded")
