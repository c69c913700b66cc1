"""Python for the reader's browser: fetched once at pinned versions, then copied into each site."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable
from pathlib import Path

WEB = Path(__file__).parent / "web"
_PACKAGE = Path(__file__).parent.parent
#: The parts of this package that run in a browser.
_PARTS = ("numeric", "proof", "theorems", "checking", "running", "problems")
_PUBLISHING = ("__init__", "in_page", "page_notebook", "fresh_start", "worksheets")
_FILES = ("__init__.py", *(f"publishing/{name}.py" for name in _PUBLISHING))
WHEELS = (
    *("--platform", "pyemscripten_2026_0_wasm32", "--python-version", "3.14"),
    *("numpy==2.6.0", "sympy==1.14.0", "mpmath==1.3.0"),
)
#: IPython, and what it imports when it has no terminal.
_IPYTHON = (
    *("ipython==9.19.1", "traitlets==5.16.1", "pygments==2.21.1", "typing-extensions==4.16.0"),
    *("prompt-toolkit==3.0.53", "wcwidth==0.9.7", "ipython-pygments-lexers==1.2.0"),
    *("stack-data==0.6.3", "asttokens==3.0.2", "executing==2.3.0", "pure-eval==0.2.4"),
)


class MissingError(Exception):
    """The runtime could not be fetched. The message says what is missing."""


def install(folder: Path, say: Callable[[str], object]) -> None:
    """Put the runtime in `folder`, with a manifest. If it cannot be had, say so, and go on."""
    folder.mkdir()
    try:
        shutil.copytree(fetched(say) / "site", folder, dirs_exist_ok=True)
    except MissingError as error:
        say(f"The book will be readable, but its exercises cannot be answered in the page: {error}")
    else:
        with zipfile.ZipFile(folder / "softmaxlab.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            sources = [file for part in _PARTS for file in sorted((_PACKAGE / part).rglob("*.py"))]
            for file in (*sources, *(_PACKAGE / name for name in _FILES)):
                archive.write(file, file.relative_to(_PACKAGE.parent))
    sizes = {file.name: file.stat().st_size for file in sorted(folder.iterdir())}
    (folder / "sizes.js").write_text(f"export default {json.dumps(sizes)};\n", encoding="utf-8")


def fetched(say: Callable[[str], object] = print) -> Path:
    """The folder of the cached runtime. Its name changes with anything that it is made from."""
    inputs = (
        b"".join(file.read_bytes() for file in sorted(WEB.glob("*.*")))
        + repr((WHEELS, _IPYTHON)).encode()
    )
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "softmaxlab")
    folder = cache / f"runtime-{hashlib.sha256(inputs).hexdigest()[:12]}"
    if folder.exists():
        return folder
    npm, node = shutil.which("npm"), shutil.which("node")
    if not (npm and node):
        raise MissingError("that needs npm, which comes with Node.js 20 or later.")
    say("Fetching Python for the browser. This takes a minute, once.")
    cache.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=cache) as scratch:
        work = Path(shutil.copytree(WEB, Path(scratch, "work")))
        download = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary", ":all:"]
        for name, command in [
            ("npm", [npm, "install", "--ignore-scripts", "--no-package-lock", "--no-audit"]),
            ("pip", [*download, "--dest", "wheels", *WHEELS, *_IPYTHON]),
            ("node", [node, "prepare.mjs"]),
        ]:
            done = subprocess.run(command, cwd=work, capture_output=True, errors="replace")
            if done.returncode:
                raise MissingError(f"{name} failed.\n{done.stderr.strip()[-600:]}")
        if not folder.exists():  # Another build may have got there first.
            (work / "out").rename(folder)
    return folder
