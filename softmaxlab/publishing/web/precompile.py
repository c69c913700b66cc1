"""Run inside Pyodide: repack each library, with the modules that a check loads already compiled.

Compiling them is most of what a first import costs in a browser.
"""

import importlib
import marshal
import site
import sys
import zipfile
from importlib.util import MAGIC_NUMBER
from pathlib import Path

JOB = Path("/job")
USED = "numpy numpy.random numpy.linalg sympy mpmath dataclasses difflib json pkgutil hashlib"
USED += " tempfile codeop dis decimal"
UNUSED = ("/tests/", "/f2py/", "/include/", "/benchmarks/")


def repack(name: str, archives: list[Path], loaded: set[str]) -> None:
    with zipfile.ZipFile(JOB / "out" / "site" / name, "w", zipfile.ZIP_DEFLATED) as out:
        for archive in map(zipfile.ZipFile, archives):
            for file in archive.namelist():
                module = file.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
                if file.endswith(".py") and module in loaded:
                    code = compile(archive.read(file), file, "exec", dont_inherit=True)
                    out.writestr(f"{file}c", MAGIC_NUMBER + bytes(12) + marshal.dumps(code))
                elif not (file.endswith((".pyi", ".a", "/")) or any(p in file for p in UNUSED)):
                    out.writestr(file, archive.read(file))


if __name__ == "__main__":
    wheels = {wheel.name.partition("-")[0]: wheel for wheel in (JOB / "wheels").iterdir()}
    for wheel in wheels.values():
        zipfile.ZipFile(wheel).extractall(site.getsitepackages()[0])
    importlib.invalidate_caches()
    for used in USED.split():
        importlib.import_module(used)
    modules = set(sys.modules)
    repack("python_stdlib.zip", [JOB / "node_modules/pyodide/python_stdlib.zip"], modules)
    repack("numpy.zip", [wheels.pop("numpy")], modules)
    repack("sympy.zip", [wheels.pop("sympy"), wheels.pop("mpmath")], modules)
    importlib.import_module("IPython").InteractiveShell()
    repack("ipython.zip", list(wheels.values()), set(sys.modules))
