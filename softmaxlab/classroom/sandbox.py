"""How a submission's process is started: inside bubblewrap, wherever that works."""

import contextlib
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from softmaxlab.classroom import seccomp
from softmaxlab.classroom.errors import ClassroomError
from softmaxlab.classroom.worker import SCRATCH

PACKAGE = Path(__file__).resolve().parent.parent
#: The places that a notebook can write. `multiprocessing` needs the second.
_WRITABLE = {"/tmp": 100_000_000, "/dev/shm": 20_000_000}
NOBODY = 65534

_SETTINGS = {
    "OMP_NUM_THREADS": "1",  # The cores are shared among submissions.
    "OPENBLAS_NUM_THREADS": "1",
    "MPLBACKEND": "agg",
    "PYTHONHASHSEED": "0",  # The order of a set must be the same in a regrade.
    "PIP_NO_INDEX": "1",  # `!pip install` fails at once.
}
_SYSTEM = ("bin", "lib", "lib64", "share/fonts", "share/zoneinfo")
#: The collector would search in vain among the objects that imports make.
_START = (
    "import gc, sys; gc.disable(); sys.path[:] = sys.argv[1:]; "
    "import softmaxlab.classroom.worker as w; gc.freeze(); gc.enable(); w.main()"
)


class NoSandboxError(ClassroomError):
    """Bubblewrap is missing, or is not allowed to run."""


@dataclass(frozen=True)
class Launcher:
    """Starts a worker: behind `prefix`, as `user`, or with neither, as the instructor."""

    prefix: Sequence[str] = ()
    user: int | None = None

    @property
    def is_sandboxed(self) -> bool:
        return bool(self.prefix)

    @property
    def is_confined(self) -> bool:
        return bool(self.prefix or self.user)

    def start(self, scratch: str, program: str = _START) -> "subprocess.Popen[bytes]":
        """`scratch` is a folder for it to make, if there is no sandbox to give it one."""
        home, environment = "/tmp" if self.prefix else scratch, dict(os.environ)
        if self.is_confined:  # The instructor's environment may hold secrets.
            environment = {"HOME": home, "TMPDIR": home, "PATH": os.defpath, "LANG": "C.UTF-8"}
        programs = os.pathsep.join([str(Path(sys.executable).parent), environment.get("PATH", "")])
        environment |= {**_SETTINGS, "PATH": programs, "IPYTHONDIR": str(Path(home, ".ipython"))}
        if not self.is_sandboxed:
            environment[SCRATCH] = scratch
        with contextlib.ExitStack() as stack:
            passed = [stack.enter_context(_piped(seccomp.program()))] if self.prefix else []
            prefix = [*self.prefix, "--seccomp", str(passed[0])] if passed else []
            return subprocess.Popen(
                [*prefix, sys.executable, "-P", "-c", program, *sys.path, str(PACKAGE.parent)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                cwd=PACKAGE.anchor,
                env=environment,
                pass_fds=passed,
                start_new_session=True,
                user=self.user,
                group=self.user,
                extra_groups=[] if self.user else None,
            )


@contextlib.contextmanager
def _piped(content: bytes) -> Iterator[int]:
    """A file descriptor from which a little content can be read."""
    reading, writing = os.pipe()
    os.write(writing, content)
    os.close(writing)
    try:
        yield reading
    finally:
        os.close(reading)


def bubblewrap(private: Sequence[Path]) -> Launcher:
    """A launcher whose workers see Python and its packages, a scratch folder, and nothing else.

    `private` stay hidden even if they lie among those packages.
    """
    if not (program := shutil.which("bwrap")):
        raise NoSandboxError(
            "bubblewrap is not installed. On Debian or Ubuntu, `sudo apt install bubblewrap`; on "
            "Fedora, `sudo dnf install bubblewrap`. It needs Linux, which on Windows can be WSL 2"
        )
    options = subprocess.run([program, "--help"], capture_output=True, text=True).stdout
    shown = [path for path in dict.fromkeys(_needed()) if path.exists()]
    command = [program, "--unshare-all", "--unshare-user", "--die-with-parent", "--new-session"]
    command += ["--cap-drop", "ALL", "--uid", str(NOBODY), "--gid", str(NOBODY)]
    if "--disable-userns" in options:
        command += ["--disable-userns"]
    command += ["--dev", "/dev", "--chdir", "/tmp"]
    for folder, size in _WRITABLE.items():
        command += (
            ["--size", str(size), "--tmpfs", folder] if "--size" in options else ["--tmpfs", folder]
        )
    for path in shown:
        command += ["--ro-bind", str(path), str(path)]
    # An editable install leaves a copy of the book among the packages, apart from this one.
    copies = [PACKAGE, *(path / PACKAGE.name for path in shown)]
    keys = [copy / name for copy in copies for name in ("problems", "content")]
    for name in _inside(shown, [*keys, *private]):
        if Path(name).is_dir():
            command += ["--tmpfs", name, "--remount-ro", name]
        else:
            command += ["--ro-bind", os.devnull, name]
    launcher = Launcher([*command, "--remount-ro", "/dev", "--remount-ro", "/"])

    with launcher.start("", "pass") as trial:
        complaint = trial.communicate()[1].decode(errors="replace").strip()
    if trial.returncode:
        raise NoSandboxError(
            f"bubblewrap cannot run here ({complaint}). It needs user namespaces, which containers "
            "and some AppArmor settings forbid"
        )
    return launcher


def _needed() -> Iterator[Path]:
    # A virtual environment may have been made in the instructor's own folder, so not all of it.
    for root in ("/", "/usr", "/usr/local", sys.base_prefix, sys.prefix):
        yield from (Path(root, name) for name in _SYSTEM)
    yield from (Path(sys.prefix, "pyvenv.cfg"), Path("/etc/ld.so.cache"), Path("/etc/alternatives"))
    link = Path(sys.executable)
    while link.is_symlink():  # Each link on the way to the program must be there too.
        link = Path(os.path.normpath(link.parent / link.readlink()))
        yield link.parent
    # The rest of `sys.path` may be the instructor's own folders.
    yield from (p for p in map(Path, sys.path) if p.name in ("site-packages", "dist-packages"))
    yield PACKAGE


def _inside(shown: Sequence[Path], hidden: Sequence[Path]) -> Iterator[str]:
    """Each name under which a hidden path would appear in the sandbox."""
    real = {path.resolve() for path in hidden if path.exists()}
    names = {
        folder / path.relative_to(folder.resolve())
        for path in real
        for folder in shown
        if folder.resolve() in path.parents
    }
    yield from (str(name) for name in sorted(names) if names.isdisjoint(name.parents))
