"""Undoing what a reader's code did to Python, so that each check in the page starts afresh.

`grade` starts a new process for that. In a browser, it would take seconds.
"""

import contextlib
import decimal
import importlib
import sys
import tempfile
import warnings
from collections.abc import Collection, Iterator
from types import ModuleType

import numpy as np


@contextlib.contextmanager
def undone_afterwards(words: Collection[str]) -> Iterator[None]:
    """Work in an empty folder, then restore each loaded package that is named in `words`."""
    packages = {*words, "builtins", "numpy", "softmaxlab"}
    saved = {
        module: vars(module).copy()
        for name, module in sys.modules.items()
        if name.partition(".")[0] in packages and "._" not in name and type(module) is ModuleType
    }
    main, path, depth = sys.modules["__main__"], sys.path[:], sys.getrecursionlimit()
    loaded = set(sys.modules)
    bits = sys.modules["mpmath"].mp.prec if "mpmath" in loaded else sys.float_info.mant_dig
    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.chdir(folder),
        warnings.catch_warnings(),
        decimal.localcontext(),
        np.errstate(),
        np.printoptions(),
    ):
        sys.path.insert(0, folder)
        try:
            yield
        finally:
            for module, names in saved.items():
                vars(module).update(names)
                for name in vars(module).keys() - names.keys():
                    if not isinstance(vars(module)[name], ModuleType):  # That was an import.
                        del vars(module)[name]
            sys.modules["__main__"], sys.path[:] = main, path
            sys.setrecursionlimit(depth)
            for name in sys.modules.keys() - loaded:
                if str(getattr(sys.modules[name], "__file__", "")).startswith(folder):
                    del sys.modules[name]
            if mpmath := sys.modules.get("mpmath"):
                mpmath.mp.prec = bits
            importlib.invalidate_caches()
