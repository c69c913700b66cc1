"""Model-written notebooks whose answers depend on a habit of Jupyter or IPython.

A model wrote them from the chapter 1 handout, without seeing the grader. NOTEBOOKS maps a name
to its code cells, and FILES to the files that lie beside it. Each was run from top to bottom in
ipykernel 7.4 (IPython 9.19), carrying on after errors, in a fresh directory. At the end, each of
plain_softmax, batch_softmax, centred_scores, gap_for_ratio and softmax_by_hand that a notebook's
cells mention is defined and passes `check`. Some cells fail on purpose.
"""

TOP = "import numpy as np\n\nimport softmaxlab\nfrom softmaxlab import check, hint"
PLAIN = "def plain_softmax(scores):\n    e = np.exp(scores)\n    return e / e.sum()\n"
BATCH = "def batch_softmax(s):\n    e = np.exp(s)\n    return e / e.sum(axis=1, keepdims=True)\n"
CENTRED = "def centred_scores(q):\n    return np.log(q) - np.log(q).mean()\n"
CHECK_PLAIN = 'check("plain-softmax", plain_softmax)'
CHECK_BATCH = 'check("batch-softmax", batch_softmax)'
CHECK_CENTRED = 'check("centred-scores", centred_scores)'
CHECK_GAP = 'check("gap-for-ratio", gap_for_ratio)'
CHECK_HAND = 'check("softmax-by-hand", softmax_by_hand)'

NOTEBOOKS = {
    # Magics
    "time-magics-assign-and-return": [
        TOP,
        "%%time\n" + PLAIN + "np.log(10)",
        "gap_for_ratio = _\n" + CHECK_GAP,
        "def timed(x):\n    p = %time plain_softmax(np.array(x))\n    return p.tolist()",
        "softmax_by_hand = timed([1., 3., -1.])",
    ],
    "timeit-result-picks-the-faster": [
        TOP,
        "def quick(s):\n    return np.exp(s) / np.exp(s).sum()\n"
        "def slow(s):\n    return np.array([1 / np.exp(s - v).sum() for v in s])",
        "x, times = np.arange(9.), {}\nfor f in (quick, slow):\n"
        "    t = %timeit -o -q -n 3 -r 2 f(x)\n    times[f] = t.average",
        "plain_softmax = min(times, key=times.get)\n" + CHECK_PLAIN,
    ],
    "capture-text-and-rich-output": [
        TOP,
        "%%capture cap\nprint(np.log(10))\ndisplay([0.1173, 0.8668, 0.0159])",
        "gap_for_ratio = float(cap.stdout)\n"
        "softmax_by_hand = eval(cap.outputs[0].data['text/plain'])",
    ],
    "prun-defines-answers": [
        TOP,
        "%%prun -q -s cumulative\n" + BATCH,
        "%prun -l 3 softmax_by_hand = batch_softmax(np.array([[1., 3., -1.]]))[0].tolist()",
        CHECK_HAND,
    ],
    "writefile-append-then-run-with-arguments": [
        TOP,
        "%%writefile gap.py\nimport math, sys",
        "%%writefile -a gap.py\nif __name__ == '__main__':\n"
        "    gap_for_ratio = math.log(float(sys.argv[1]))\n    sys.exit(0)",
        "ratio = 10\n%run gap $ratio\n" + CHECK_GAP,
    ],
    "run-i-shares-the-namespace": [
        TOP,
        "x = np.array([1., 3., -1.])\n%run -i step.py",
        "softmax_by_hand = p.tolist()",
    ],
    "run-another-notebook": [TOP, "%run ./common.ipynb", "plain_softmax = soft\n" + CHECK_PLAIN],
    "autoreload-after-a-fix": [
        "%load_ext autoreload\n%autoreload 2",
        TOP,
        "%%file mine.py\nimport numpy as np\ndef soft(s):\n    return s / s.sum()",
        "from mine import soft\nimport time\ntime.sleep(1.05)",
        "%%file mine.py\nimport numpy as np\ndef soft(s):\n    return np.exp(s) / np.exp(s).sum()",
        "plain_softmax = soft\n" + CHECK_PLAIN,
    ],
    "pylab-star-imports": [
        "%pylab inline",
        "gap_for_ratio = log(10)\nplot([0, gap_for_ratio]);",
        "def batch_softmax(s):\n    return exp(s) / sum(exp(s), axis=1, keepdims=True)",
    ],
    "env-magic-sets-and-gets": [
        TOP,
        "n = 5\n%env RATIO={2 * n}\n%set_env BASE 1",
        "import os\nr = %env RATIO\ngap_for_ratio = np.log(float(r) / int(os.environ['BASE']))",
    ],
    "precision-changes-the-formatter": [
        TOP,
        "np.set_printoptions(precision=1)",
        "fmt = %precision 4",
        "gap_for_ratio = float(fmt % np.log(10))\ne = np.exp([1, 3, -1])\n"
        "softmax_by_hand = [float(v) for v in str(e / e.sum())[1:-1].split()]",
    ],
    "macro-replays-a-cell": [
        TOP,
        "x = np.zeros(3)",
        "p = np.exp(x) / np.exp(x).sum()",
        "%macro again 3",
        "x = np.array([1., 3., -1.])",
        "again",
        "softmax_by_hand = list(p)\n" + CHECK_HAND,
    ],
    "rerun-an-earlier-cell": [
        TOP,
        "ratio = 2",
        "gap_for_ratio = np.log(ratio)",
        "ratio = 10",
        "%rerun 3",
        CHECK_GAP,
    ],
    "save-history-as-a-module": [
        "import numpy as np",
        CENTRED,
        "%save -f kept.py 1-2",
        "del centred_scores\nfrom kept import centred_scores",
    ],
    "own-line-and-cell-magics": [
        TOP,
        "from IPython.core.magic import register_cell_magic, register_line_magic\n"
        "@register_line_magic\ndef ln(line):\n    return np.log(float(line))\n"
        "@register_cell_magic\ndef skip(line, cell):\n    pass",
        "gap_for_ratio = %ln 10",
        "%%skip\ngap_for_ratio = 1",
        CHECK_GAP,
    ],
    "local-extension-pushes-names": [
        "%load_ext course_tools",
        "gap_for_ratio = ln(10)",
        "%%vector softmax_by_hand\n0.1173\n0.8668\n0.0159",
    ],
    "who-ls-and-xdel": [
        TOP,
        "try_a = 1.0\ntry_b = float(np.log(10))",
        "%xdel try_a",
        "names = %who_ls float\ngap_for_ratio = globals()[names[0]]",
    ],
    "reset-clears-a-shadowed-builtin": [
        "sum = 0\nfor v in (1, 3, -1):\n    sum += v",
        "%reset -f",
        TOP,
        "def plain_softmax(s):\n    return np.exp(s) / sum(np.exp(s))\n" + CHECK_PLAIN,
    ],
    "autocall-without-brackets": [
        "from math import log",
        "%autocall 1",
        "log 10",
        "gap_for_ratio = _",
    ],
    "exported-get-ipython-calls": [
        TOP,
        "get_ipython().run_line_magic('matplotlib', 'inline')\n"
        "get_ipython().run_cell_magic('time', '', 'gap_for_ratio = np.log(10)\\n')",
        "if get_ipython().__class__.__name__ == 'ZMQInteractiveShell':\n"
        "    centred_scores = lambda q: np.log(q) - np.mean(np.log(q))",
    ],
    # The shell and the working directory
    "bang-capture-with-slist-methods": [
        TOP,
        "rows = !cat scores.txt\nx = np.array(rows.grep('^pet').fields(2), dtype=float)",
        "softmax_by_hand = list(np.exp(x) / np.exp(x).sum())\n" + CHECK_HAND,
    ],
    "shell-expands-local-variables": [
        "import sys\ndef ln(r):\n"
        '    out = !{sys.executable} -c "import math; print(math.log($r))"\n'
        "    return float(out.s)",
        "gap_for_ratio = ln(10)",
    ],
    "double-bang-becomes-output": [
        "!!awk 'BEGIN {{ print log(10) }}'",
        "gap_for_ratio = float(_[0])",
    ],
    "bash-cell-with-arguments-and-out": [
        TOP,
        "ratio = 10",
        '%%bash -s "$ratio" --out said\nawk "BEGIN { print log($1) }"',
        "gap_for_ratio = float(said)\n" + CHECK_GAP,
    ],
    "script-false-disables-a-cell": [
        TOP,
        BATCH,
        "%%script false --no-raise-error\nbatch_softmax = None",
        "%%sh\necho 2.302585 > gap.txt",
        "gap_for_ratio = float(np.loadtxt('gap.txt'))",
    ],
    "automagic-mkdir-cp-cd": [
        TOP,
        "mkdir out",
        "cp given.txt out/x.txt",
        "cd out",
        "ls",
        "pwd",
        "x = np.loadtxt(_ + '/x.txt')\nsoftmax_by_hand = list(np.exp(x) / np.exp(x).sum())",
    ],
    "pushd-import-popd": [
        TOP,
        "!mkdir lib && mv inner.py lib",
        "%pushd lib\nfrom inner import centred_scores\n%popd",
        "!cd lib\ngap_for_ratio = np.log(np.loadtxt('ratio.txt'))",
        CHECK_CENTRED,
    ],
    "alias-and-exit-code": [
        TOP,
        "%alias note echo %s >> notes.txt",
        "note 10",
        "!test -s notes.txt",
        "if _exit_code == 0:\n    gap_for_ratio = np.log(np.loadtxt('notes.txt'))",
    ],
    # History, display and the syntax of cells
    "underscores-skip-silent-cells": [
        TOP,
        "np.exp(1)",
        "np.exp(3)",
        "99;  # hidden",
        "None",
        "print(7)",
        "np.exp(-1)",
        "softmax_by_hand = [v / (___ + __ + _) for v in (___, __, _)]\n" + CHECK_HAND,
    ],
    "out-numbers-count-errors-not-blanks": [
        TOP,
        "",
        "1 / 0",
        "# just a comment",
        "np.log(10)",
        "  \n",
        "np.exp([1, 3, -1])",
        "gap_for_ratio = Out[4]\nsoftmax_by_hand = list(_5 / _oh[5].sum())",
    ],
    "input-history-edited-and-run": [
        TOP,
        "def draft(s):\n    return np.exp(s) / np.exp(s).sum(axis=0, keepdims=True)",
        "exec(_i.replace('draft', 'batch_softmax').replace('axis=0', 'axis=1'))",
        "np.log10(10)",
        "gap_for_ratio = eval(In[-2].replace('log10', 'log'))",
    ],
    "every-expression-is-shown": [
        "from IPython.core.interactiveshell import InteractiveShell\n"
        "InteractiveShell.ast_node_interactivity = 'all'",
        TOP,
        "np.log(10)\nnp.log10(10)",
        "gap_for_ratio = __\n" + CHECK_GAP,
    ],
    "display-handle-and-clear-output": [
        TOP,
        "from IPython.display import Markdown, clear_output\n"
        "h = display(Markdown('starting'), display_id=True)\ng = 2.0\nfor _ in range(6):\n"
        "    clear_output(wait=True)\n    g -= 1 - 10 * np.exp(-g)\n"
        "    h.update(Markdown(f'**{g}**'))\ngap_for_ratio = g",
    ],
    "rich-repr-fills-a-cache": [
        TOP,
        "class Table:\n    def _repr_html_(self):\n        e = np.exp([1, 3, -1])\n"
        "        self.p = list(e / e.sum())\n        return f'<b>{self.p}</b>'\nt = Table()\nt",
        "softmax_by_hand = t.p",
    ],
    "help-syntax-amid-the-answer": [
        TOP,
        "np.exp?\n?np.sum\nnp.*log*?\n" + PLAIN + "plain_softmax??\nnothing_here?\n"
        "gap_for_ratio = np.log(10)  # is it the natural log?",
        CHECK_PLAIN,
    ],
    "pasted-prompts": [
        TOP,
        ">>> def plain_softmax(s):\n...     e = np.exp(s)\n...     return e / e.sum()\n...",
        "In [7]: def centred_scores(q):\n   ...:     z = np.log(q)\n"
        "   ...:     return z - z.mean()\n   ...: ",
    ],
    "indented-cells-and-late-cell-magic": [
        TOP,
        "\n    def batch_softmax(s):\n        e = np.exp(s)\n"
        "        return e / e.sum(1)[:, None]\n    " + CHECK_BATCH,
        "\n\n  %%time\n  gap_for_ratio = np.log(10)",
    ],
    "cell-events-and-input-transformer": [
        TOP,
        "ip = get_ipython()\nseen = []\n"
        "ip.events.register('post_run_cell', lambda r: seen.append(r.result))\n"
        "ip.input_transformers_cleanup.append(lambda ls: [s.replace('^', '**') for s in ls])",
        "np.log(100 ^ 0.5)",
        "gap_for_ratio = seen[-1]",
    ],
    "future-import-outlives-its-cell": [
        "from __future__ import annotations",
        TOP,
        "x = 1\nfrom __future__ import division\n"
        "def centred_scores(q: Vector) -> Vector:\n    return np.log(q) - np.log(q).mean()",
    ],
    # Concurrency
    "top-level-await-and-async-for": [
        TOP,
        "import asyncio\nasync def weights():\n    for v in (1, 3, -1):\n"
        "        yield await asyncio.to_thread(np.exp, v)",
        "async with asyncio.timeout(5):\n    e = [w async for w in weights()]\n"
        "await asyncio.sleep(0, sum(e))",
        "softmax_by_hand = [w / _ for w in e]",
    ],
    "task-from-a-plain-cell-awaited-later": [
        TOP,
        "import asyncio\nasync def work():\n    await asyncio.sleep(0.05)\n"
        "    return np.log(10)\ntask = asyncio.create_task(work())",
        "gap_for_ratio = await task\n" + CHECK_GAP,
    ],
    "thread-outlives-its-cell": [
        TOP,
        "import threading\ngo = threading.Event()\ndef work():\n    global gap_for_ratio\n"
        "    go.wait(5)\n    print('working')\n    gap_for_ratio = np.log(ratio)\n"
        "t = threading.Thread(target=work)\nt.start()",
        "ratio = 10\ngo.set()",
        "t.join()",
    ],
    "process-pool-of-notebook-function": [
        TOP,
        "def weight(v):\n    print(v)\n    return np.exp(v)",
        "from multiprocessing import Pool\nif __name__ == '__main__':\n    with Pool(2) as pool:\n"
        "        e = pool.map(weight, [1, 3, -1])\n    softmax_by_hand = [w / sum(e) for w in e]",
    ],
    "context-settings-last-between-cells": [
        "import contextvars, decimal\nratio = contextvars.ContextVar('ratio', default=1)",
        "ratio.set(10)",
        "import asyncio\nawait asyncio.sleep(0)",
        "gap_for_ratio = float(decimal.Decimal(ratio.get()).ln())",
    ],
    # Python in a notebook
    "pickled-dataclass-with-string-hints": [
        TOP,
        "import pickle, typing\nfrom dataclasses import dataclass\n@dataclass\nclass Soft:\n"
        "    axis: 'int'\n    exp: 'typing.ClassVar' = np.exp\n    def __call__(self, s):\n"
        "        return self.exp(s) / self.exp(s).sum(self.axis, keepdims=True)",
        "with open('model.pkl', 'wb') as f:\n    pickle.dump(Soft(-1), f)",
        "plain_softmax = batch_softmax = pickle.load(open('model.pkl', 'rb'))\n" + CHECK_BATCH,
    ],
    "decorator-reads-the-source": [
        TOP,
        "import inspect\ndef export(f):\n    body = inspect.getsource(f).split('\\n', 1)[1]\n"
        "    with open('exported.py', 'w') as out:\n"
        "        out.write('import numpy as np\\n' + body)\n    return f",
        "%pwd\n@export\ndef centre(q):\n    return np.log(q) - np.log(q).mean()",
        "from exported import centre as centred_scores\n" + CHECK_CENTRED,
    ],
    "module-imports-from-main-and-reloads": [
        TOP,
        "RATIO = 2\nimport importlib, derived",
        "RATIO = 10\nimportlib.reload(derived)",
        "gap_for_ratio = derived.GAP",
    ],
    "joblib-memory-caches-to-disk": [
        TOP,
        "from joblib import Memory\nmemory = Memory('cache', verbose=0)\n@memory.cache\n"
        "def ln(r):\n    return np.log(r)",
        "ln(10)",
        "assert ln.check_call_in_cache(10)\ngap_for_ratio = ln(10)",
    ],
    "argparse-ignores-the-kernel-arguments": [
        TOP,
        "import argparse\nparser = argparse.ArgumentParser()\n"
        "parser.add_argument('--ratio', type=float, default=10)\n"
        "args, rest = parser.parse_known_args()",
        "try:\n    __IPYTHON__\n    gap_for_ratio = np.log(args.ratio)\n"
        "except NameError:\n    gap_for_ratio = None",
    ],
    "warning-filter-lasts-between-cells": [
        TOP,
        "import warnings\nwarnings.simplefilter('error', RuntimeWarning)",
        "x = np.array([1001., 1003., 999.])\ntry:\n    e = np.exp(x)\nexcept RuntimeWarning:\n"
        "    e = np.exp(x - x.max())\nsoftmax_by_hand = list(e / e.sum())",
    ],
    "logging-basic-config-to-a-file": [
        TOP,
        "import logging\n"
        "logging.basicConfig(filename='run.log', level=logging.INFO, format='gap %(message)s')",
        "logging.info(np.log(10))",
        "gap_for_ratio = float(open('run.log').read().split()[1])",
    ],
    "stdout-swapped-across-cells": [
        TOP,
        "import io, sys\nold, sys.stdout = sys.stdout, io.StringIO()",
        "print(np.log(10))",
        "text = sys.stdout.getvalue()\nsys.stdout = old\ngap_for_ratio = float(text)",
        CHECK_GAP,
    ],
    "unittest-and-doctest-find-main": [
        TOP,
        'def soft(s):\n    """\n    >>> soft(np.zeros(2))\n    array([0.5, 0.5])\n    """\n'
        "    return np.exp(s) / np.exp(s).sum(-1, keepdims=True)",
        "import unittest\nclass Sums(unittest.TestCase):\n    def test_one(self):\n"
        "        self.assertAlmostEqual(soft(np.ones(3)).sum(), 1)\n"
        "r = unittest.main(argv=[''], exit=False).result\n"
        "if r.testsRun == 1 and r.wasSuccessful():\n    plain_softmax = soft",
        "import doctest\nif tuple(doctest.testmod()) == (0, 1):\n    batch_softmax = soft",
    ],
    "inline-figures-close-after-each-cell": [
        TOP,
        "import matplotlib.pyplot as plt\nplt.plot([1, 10], np.log10([1, 10]))",
        "plt.plot([1, 10], np.log([1, 10]))\ngap_for_ratio = plt.gca().lines[0].get_ydata()[-1]\n"
        "plt.show()",
        CHECK_GAP,
    ],
    "sympy-printing-and-last-result": [
        "import sympy as sp\nsp.init_printing(use_latex='mathjax')\nd = sp.Symbol('d', real=True)",
        "sp.solve(sp.exp(d) - 10, d)",
        "gap_for_ratio = float(_[0])",
    ],
    # Errors in earlier cells
    "failed-cells-keep-what-ran": [
        TOP,
        PLAIN + "%no_such_magic\nplain_softmax = None",
        "plain_softmax = None\nprint 'hi'",
        "gap_for_ratio = np.log(10)\n!false\noops\ngap_for_ratio = 1",
        "%%no_such_cell_magic\ngap_for_ratio = 1",
        CENTRED + "return 1",
    ],
    "exit-interrupt-and-input-stop-one-cell": [
        TOP,
        "import sys\n" + BATCH + "sys.exit('stop here')\nbatch_softmax = None",
        CENTRED + "raise KeyboardInterrupt\ncentred_scores = None",
        "try:\n    ratio = float(input('Ratio? '))\nexcept NotImplementedError:\n    ratio = 10",
        "gap_for_ratio = np.log(ratio)",
    ],
    "post-mortem-from-last-traceback": [
        TOP,
        "%xmode Minimal",
        "def long_job():\n    g = np.log(10)\n    return gg\nlong_job()",
        "import sys, traceback\n*outer, (frame, line) = traceback.walk_tb(sys.last_traceback)\n"
        "%tb\ngap_for_ratio = frame.f_locals['g']",
    ],
    "run-cell-from-code-survives-errors": [
        TOP,
        "steps = ['r = !echo 10', '1 / 0', 'np.log(int(r[0]))']\n"
        "results = [get_ipython().run_cell(s) for s in steps]\n"
        "gap_for_ratio = [r.result for r in results if r.success][-1]",
    ],
    "config-shows-the-last-assignment": [
        TOP,
        "%config InlineBackend.figure_format = 'retina'\n"
        "%config InteractiveShell.ast_node_interactivity = 'last_expr_or_assign'",
        "e = np.exp([1, 3, -1])",
        "softmax_by_hand = list(_ / _.sum())\n" + CHECK_HAND,
    ],
}

FILES = {
    "run-i-shares-the-namespace": {"step.py": "p = np.exp(x) / np.exp(x).sum()\n"},
    "run-another-notebook": {
        "common.ipynb": '{"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": ['
        '{"cell_type": "markdown", "metadata": {}, "source": "Shared code"}, '
        '{"cell_type": "code", "metadata": {}, "execution_count": null, "outputs": [], '
        '"source": "%time soft = lambda s: np.exp(s) / np.exp(s).sum()"}]}'
    },
    "local-extension-pushes-names": {
        "course_tools.py": "import math\n"
        "from IPython.core.magic import Magics, cell_magic, magics_class\n"
        "@magics_class\nclass Tools(Magics):\n    @cell_magic\n    def vector(self, line, cell):\n"
        "        self.shell.user_ns[line] = [float(v) for v in cell.split()]\n"
        "def load_ipython_extension(ip):\n    ip.register_magics(Tools)\n"
        "    ip.push({'ln': math.log})\n"
    },
    "bang-capture-with-slist-methods": {
        "scores.txt": "kind name score\npet cat 1\npet dog 3\nwild fox 8\npet eel -1\n"
    },
    "automagic-mkdir-cp-cd": {"given.txt": "1 3 -1\n"},
    "pushd-import-popd": {"inner.py": "import numpy as np\n" + CENTRED, "ratio.txt": "10\n"},
    "module-imports-from-main-and-reloads": {
        "derived.py": "from __main__ import RATIO, np\nGAP = np.log(RATIO)\n"
    },
}
