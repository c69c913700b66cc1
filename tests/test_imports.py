"""Imports run one way, and the light parts stay light."""

import ast
import subprocess
import sys

import pytest

from softmaxlab.publishing.content import ROOT

# A part may import from later layers only. Parts in one layer never import each other.
LAYERS = [
    {"cli"},
    {"classroom", "publishing"},
    {"running"},
    {"problems", "saving"},
    {"checking", "theorems"},
    {"proof", "numeric"},
]
# What the parts that must also run in a browser may use, beyond the standard library.
OUTSIDE = {
    "numeric": {"numpy"},
    "proof": {"sympy", "mpmath"},
    "theorems": set(),
    "checking": {"numpy"},
    "problems": {"numpy"},
    "running": {"numpy", "IPython", "traitlets", "libcst"},
}
NOT_IN_A_BROWSER = {"subprocess", "signal", "multiprocessing", "resource"}
PACKAGE = ROOT / "softmaxlab"
SOURCES = [p for p in PACKAGE.rglob("*.py") if p.parent != PACKAGE or not p.name.startswith("_")]


def imported(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, "use absolute imports"
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


@pytest.mark.parametrize("path", SOURCES, ids=lambda path: str(path.relative_to(PACKAGE)))
def test_imports_run_one_way(path):
    part = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
    (layer,) = [at for at, parts in enumerate(LAYERS) if part in parts]
    allowed = {part}.union(*LAYERS[layer + 1 :])
    for package, *rest in imported(path):
        if package == "softmaxlab":
            assert (rest[0] if rest else "problems") in allowed
        elif part in OUTSIDE:
            assert package in OUTSIDE[part] | (sys.stdlib_module_names - NOT_IN_A_BROWSER)


def test_importing_and_simple_checks_load_numpy_alone():
    program = """
import sys
before = set(sys.modules)
import softmaxlab
assert softmaxlab.check("plain-softmax", lambda x: x).status == "wrong"
assert softmaxlab.check("gap-for-ratio", 1).status == "wrong"
assert softmaxlab.check("which-are-logits", "a").status == "wrong"
files = {name for name in set(sys.modules) - before if hasattr(sys.modules[name], "__file__")}
print(*sorted({name.partition(".")[0] for name in files} - sys.stdlib_module_names))
"""
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert loaded.split() == ["numpy", "softmaxlab"]
