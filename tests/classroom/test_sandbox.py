"""Each promise of the sandbox. Every probe also runs without it, to show that it could get out."""

import contextlib
import os
import re
import signal
import socket
import subprocess
import sys
import textwrap
import time
import uuid
from pathlib import Path

import pytest
from notebooks import NUMBER, marks, save

from softmaxlab.classroom import sandbox
from softmaxlab.publishing.content import ROOT


@pytest.fixture(autouse=True)
def needs_bubblewrap():
    try:
        sandbox.bubblewrap([])
    except sandbox.NoSandboxError as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))


def only_if(code):
    """A cell that earns a point only if some code raises no error."""
    return "if True:\n" + textwrap.indent(f"{code}\n{NUMBER}", "    ")


@pytest.fixture
def no_sandbox(monkeypatch):
    return lambda: monkeypatch.setattr(sandbox.shutil, "which", lambda name: None)


@pytest.fixture
def gets_out(cli, no_sandbox):
    """Whether some code runs without an error: in the sandbox, then with none."""

    def run(code):
        save("class/a.ipynb", only_if(code))
        cli("grade", "class")
        inside = marks("score")[0] == ("1",)
        no_sandbox()
        cli("grade", "class", "--mine")
        return inside, marks("score")[0] == ("1",)

    return run


def test_no_tcp(gets_out):
    with socket.create_server(("127.0.0.1", 0)) as server:
        code = f"import socket; socket.create_connection({server.getsockname()}, 5)"
        assert gets_out(code) == (False, True)


def test_no_udp(gets_out):
    with socket.socket(type=socket.SOCK_DGRAM) as server:
        server.bind(("127.0.0.1", 0))
        gets_out(
            "import os, socket; socket.socket(type=socket.SOCK_DGRAM)"
            f".sendto(os.getcwd().encode(), {server.getsockname()})"
        )
        server.settimeout(5)
        assert server.recv(1000) != b"/tmp"  # The first to arrive is from the run with no sandbox.


def test_no_reading_another_submission(gets_out, tmp_path):
    save("class/b.ipynb", NUMBER)
    assert gets_out(f"open({str(tmp_path / 'class' / 'b.ipynb')!r}).read()") == (False, True)


def test_no_reading_the_instructors_files(gets_out, tmp_path_factory):
    secret = tmp_path_factory.mktemp("home") / "exam.txt"
    secret.write_text("answers")
    assert gets_out(f"open({str(secret)!r}).read()") == (False, True)


def test_no_reading_the_instructors_environment(gets_out, monkeypatch):
    monkeypatch.setenv("COURSE_TOKEN", "made up")
    assert gets_out("import os; os.environ['COURSE_TOKEN']") == (False, True)


def test_no_reading_the_solutions(gets_out):
    assert gets_out(f"import os; os.listdir({str(ROOT / 'solutions')!r})") == (False, True)


def test_no_reading_the_right_answers(gets_out):
    assert gets_out("from softmaxlab.problems import EXERCISES") == (False, True)


def test_no_reading_the_copy_that_an_editable_install_leaves(gets_out, tmp_path, monkeypatch):
    copy = tmp_path / "site-packages" / "softmaxlab" / "content" / "solutions.ipynb"
    save(copy, NUMBER)
    monkeypatch.setattr(sys, "path", [*sys.path, str(tmp_path / "site-packages")])
    assert gets_out(f"open({str(copy)!r}).read()") == (False, True)


def test_no_memory_outside_a_process(gets_out):
    assert gets_out("import os; os.memfd_create('m')") == (False, True)


FORKS = """
import os, time
for _ in range({count}):
    if not os.fork():
        held = b"x" * {size}
        time.sleep(60)
time.sleep(30)
"""


@pytest.mark.parametrize(
    ("count", "size", "said"),
    [(5, 150_000_000, "used more than 400 MB"), (40, 1, "more than 32 processes|BlockingIOError")],
)
def test_the_limits_are_for_all_of_a_notebooks_processes(cli, count, size, said):
    save("a.ipynb", only_if(FORKS.format(count=count, size=size)))
    cli("grade", "a.ipynb", "--memory", 400, "--timeout", 20)
    ((status, cause),) = marks("status", "cause")
    assert status == "review" and re.search(said, cause)


def test_submissions_among_the_packages_are_hidden_too(cli, tmp_path, monkeypatch):
    packages = tmp_path / "site-packages"
    monkeypatch.syspath_prepend(packages)
    save(
        packages / "class" / "a.ipynb",
        only_if("import helper, os\nassert not os.listdir(helper.near)"),
    )
    (packages / "helper.py").write_text(f"near = {str(packages / 'class')!r}")
    cli("grade", packages / "class")
    assert marks("score") == [("1",)]


def test_no_writing_outside_the_scratch_folder(cli, tmp_path, monkeypatch):
    packages = tmp_path / "site-packages"
    packages.mkdir()
    monkeypatch.syspath_prepend(packages)
    attempts = [f"open({str(folder / 'left')!r}, 'w')" for folder in (tmp_path, packages)]
    for student in "abc":  # One that follows another finds nothing of it.
        own = only_if("open('scratch.txt', 'x').write('fine')")
        save(f"class/{student}.ipynb", *attempts, own)
    cli("grade", "class")
    assert marks("score") == [("1",)] * 3 and not list(tmp_path.rglob("left"))


def running(tag):
    """The processes that have a tag among their arguments."""
    found = []
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        with contextlib.suppress(OSError):
            found += [path] * (tag.encode() in path.read_bytes())
    return found


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def leave_a_process(tag, own_session=True):
    command = f"[sys.executable, '-c', 'import time; time.sleep(90)', {tag!r}]"
    return f"import subprocess, sys; subprocess.Popen({command}, start_new_session={own_session})"


def test_no_process_is_left_behind(cli):
    tag = uuid.uuid4().hex
    save("a.ipynb", only_if(leave_a_process(tag)))
    cli("grade", "a.ipynb")
    assert marks("score") == [("1",)]
    wait_until(lambda: not running(tag))


@pytest.mark.parametrize("sandboxed", [True, False])
@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_an_interrupted_run_changes_no_file_and_leaves_no_process(cli, how, sandboxed, tmp_path):
    save("class/a.ipynb", NUMBER)
    cli("grade", "class")
    before = {path: path.is_file() and path.read_bytes() for path in Path("grades").rglob("*")}
    tag = uuid.uuid4().hex
    for student in "bcde":
        child = leave_a_process(tag, own_session=sandboxed)
        save(f"class/{student}.ipynb", NUMBER, child, "import time; time.sleep(90)")
    command = [sys.executable, "-m", "softmaxlab", "grade", "class", "--timeout", "100", "--mine"]
    (scratch := tmp_path / "scratch").mkdir()
    path = os.environ["PATH"] if sandboxed else ""
    with subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        env=os.environ | {"PATH": path, "TMPDIR": str(scratch)},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as grading:
        wait_until(lambda: running(tag))
        grading.send_signal(how)
        assert b"Traceback" not in grading.communicate(timeout=30)[1] and grading.returncode
    assert {p: p.is_file() and p.read_bytes() for p in Path("grades").rglob("*")} == before
    wait_until(lambda: not running(tag) and not list(scratch.iterdir()))


WORK = """
import time
def work(seconds):
    began = time.process_time()
    while time.process_time() - began < seconds:
        pass
    return 2.303
"""


def test_a_busy_machine_does_not_change_a_mark(cli):
    """On one core with four busy neighbours, the work takes well over its limit by the clock."""
    save("a.ipynb", WORK, "gap_for_ratio = work(1.2)")

    def pinned():
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})

    busy = [sys.executable, "-c", f"{WORK}\nwork(30)"]
    neighbours = [
        subprocess.Popen(busy, preexec_fn=pinned, start_new_session=True) for _ in range(4)
    ]
    try:
        command = [sys.executable, "-m", "softmaxlab", "grade", "a.ipynb", "--timeout", "2.5"]
        subprocess.run(command, preexec_fn=pinned, check=True, capture_output=True)
    finally:
        for neighbour in neighbours:
            neighbour.kill()
            neighbour.wait()
    assert marks("status", "score") == [("graded", "1")]


def test_suspending_the_grader_does_not_change_a_mark(cli):
    tag = uuid.uuid4().hex
    save("a.ipynb", WORK, leave_a_process(tag), "work(1)", "work(1)", "gap_for_ratio = work(1)")
    command = [sys.executable, "-m", "softmaxlab", "grade", "a.ipynb", "--timeout", "3"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as grading:
        wait_until(lambda: running(tag))
        grading.send_signal(signal.SIGSTOP)
        time.sleep(4)
        grading.send_signal(signal.SIGCONT)
        assert b"ran for more" not in grading.communicate()[0]
    assert marks("status", "score") == [("graded", "1")]


def test_with_no_sandbox_nothing_runs_without_mine(cli, tmp_path, no_sandbox):
    save("a.ipynb", NUMBER, f"open({str(tmp_path / 'ran')!r}, 'w')")
    no_sandbox()
    refusal = cli("grade", "a.ipynb").stderr
    assert "--mine" in refusal and "apt install bubblewrap" in refusal
    assert [path.name for path in tmp_path.iterdir()] == ["a.ipynb"]
