"""A messy class of 40 handing in 01-scores.ipynb through Canvas.

The work and the marks are model-written and model-labelled, and all names are made up.
The marks were set from the handout and `check` alone, without seeing or running the grader.

Each exercise earns all its points or none. The marker goes by the student's last attempt and
ignores mess that is no part of an answer. Where "needs_person" is set, "mark" is what that
person would most likely decide. No cell contacts a host: pip has --no-index, URLs are file://.
"""

from textwrap import dedent

IDS = (DIV, HAND, PLAIN, SCALE, GAP, RAISE, LONE, PROOF, LIKELY, COUNTS, CENTRE, LOGITS, BATCH) = (
    "divide-by-total",
    "softmax-by-hand",
    "plain-softmax",
    "break-scaling",
    "gap-for-ratio",
    "raise-one-score",
    "lone-leader",
    "prove-gaps-only",
    "likeliest-class",
    "break-counts",
    "centred-scores",
    "which-are-logits",
    "batch-softmax",
)
POINTS = dict(zip(IDS, (1, 1, 2, 1, 1, 2, 2, 3, 1, 1, 2, 1, 2), strict=True))
NB = "01-scores.ipynb"
SETUP = "import numpy as np\n\nimport softmaxlab\nfrom softmaxlab import check, hint"


def var(ex):
    return ex.replace("-", "_")


def chk(ex):
    return f'check("{ex}", {var(ex)})'


def lines(*rows):
    return "\n".join(rows)


def val(ex, text):
    return f"{var(ex)} = {text}"


def fn(ex, *body):
    head = f"def {var(ex)}({'q' if ex == CENTRE else 'scores'}):"
    return lines(head, *("    " + row for row in body))


def proof(*steps):
    return val(PROOF, lines('"""', *steps, '"""'))


RIGHT = {
    DIV: val(DIV, '"b, e"'),
    HAND: val(HAND, "[0.117, 0.867, 0.016]"),
    PLAIN: fn(PLAIN, "e = np.exp(scores)", "return e / e.sum()"),
    SCALE: val(SCALE, '{"x": [1, 2], "b": 2}'),
    GAP: val(GAP, "2.303"),
    RAISE: val(RAISE, "[0.263, 0.632, 0.105]"),
    LONE: val(LONE, '"exp(d) / (exp(d) + n - 1)"'),
    PROOF: proof(
        "1 / sum(j, exp(x[j] - x[i]))",
        "= 1 / sum(j, exp(x[j]) / exp(x[i]))",
        "= exp(x[i]) / sum(j, exp(x[j]))",
        "= p[i]",
    ),
    LIKELY: fn(LIKELY, "return np.argmax(scores, axis=1)"),
    COUNTS: val(COUNTS, '{"x": [1, 3]}'),
    CENTRE: fn(CENTRE, "s = np.log(q)", "return s - s.mean()"),
    LOGITS: val(LOGITS, '"c"'),
    BATCH: fn(BATCH, "e = np.exp(scores)", "return e / e.sum(axis=1, keepdims=True)"),
}
BLANK = {
    **{ex: val(ex, "...") for ex in IDS},
    **{ex: fn(ex, "return ...") for ex in (PLAIN, LIKELY, CENTRE, BATCH)},
    SCALE: val(SCALE, '{"x": [...], "b": ...}'),
    COUNTS: val(COUNTS, '{"x": [...]}'),
    LONE: val(LONE, '"..."'),
    PROOF: proof("..."),
}
BACKWARDS = proof(
    "p[i] = exp(x[i]) / sum(j, exp(x[j]))",
    "= 1 / (exp(-x[i]) * sum(j, exp(x[j])))",
    "= 1 / sum(j, exp(-x[i]) * exp(x[j]))",
    "= 1 / sum(j, exp(x[j] - x[i]))",
)
WRONG = {  # the commonest slip in each exercise
    DIV: val(DIV, '"b"'),
    HAND: val(HAND, "[0.12, 0.87, 0.02]"),
    PLAIN: fn(PLAIN, "scores -= scores.max()", "return np.exp(scores) / np.exp(scores).sum()"),
    SCALE: val(SCALE, '{"x": [2, 2, 2], "b": 5}'),
    GAP: val(GAP, "1"),
    RAISE: val(RAISE, "[0.5, 1.2, 0.2]"),
    LONE: val(LONE, '"exp(d) / (exp(d) + n)"'),
    PROOF: BLANK[PROOF],
    LIKELY: fn(LIKELY, "return np.argmax(scores, axis=0)"),
    COUNTS: val(COUNTS, '{"x": [4, 4]}'),
    CENTRE: fn(CENTRE, "return np.log(q)"),
    LOGITS: val(LOGITS, '"b"'),
    BATCH: fn(BATCH, "e = np.exp(scores)", "return e / e.sum()"),
}


def cell(ex, source=None):
    """An answer (the right one by default) with its check line."""
    return f"{source or RIGHT[ex]}\n\n{chk(ex)}"


def nb(own=None, *, wrong=(), blank=(), top=(SETUP,), end=(), order=IDS, checks=True, hints=()):
    """A notebook. In `own`, a str replaces an answer and a list replaces its whole cell."""
    answers = {
        **RIGHT,
        **{ex: WRONG[ex] for ex in wrong},
        **{ex: BLANK[ex] for ex in blank},
        **(own or {}),
    }
    cells = list(top)
    for ex in order:
        answer = answers[ex]
        cells += answer if isinstance(answer, list) else [cell(ex, answer) if checks else answer]
        cells.append(f'{"" if ex in hints else "# "}hint("{ex}")')
    return cells + list(end)


STUDENTS = []


def student(name, user_id, mark, lost, story, files, late=False, **more):
    lost = {ex: POINTS[ex] for ex in lost}
    assert mark == 20 - sum(lost.values()), name
    STUDENTS.append(
        {
            "name": name,
            "id": user_id,
            "late": late,
            "mark": mark,
            "lost": lost,
            "story": story,
            "files": files if isinstance(files, dict) else {NB: files},
            **more,
        }
    )


student(
    "Abernethy, Maud",
    410237,
    20,
    [],
    "Tidy, with hints switched on and an empty last cell.",
    nb({PROOF: BACKWARDS, GAP: val(GAP, "np.log(10)")}, hints=[LONE, PROOF], end=[""]),
)

student(
    "Okonjo-Pratt, Tobias",
    408811,
    15,
    [GAP, RAISE, CENTRE],
    "No mess but the file name; three honest slips.",
    {"01-scores (3).ipynb": nb({GAP: val(GAP, "np.log10(10)")}, wrong=[RAISE, CENTRE])},
)

student(
    "Quiñones, Inés",
    415902,
    17,
    [PROOF],
    "Colab: mounts Drive, changes directory, installs the package and downloads herself.",
    {
        "Copy of 01-scores.ipynb": nb(
            blank=[PROOF],
            top=[
                "from google.colab import drive\ndrive.mount('/content/drive')",
                "%cd /content/drive/MyDrive/MATH 218/hw1",
                "!pip install -q --no-index softmaxlab",
                SETUP,
            ],
            end=["from google.colab import files\nfiles.download('01-scores.ipynb')"],
        )
    },
)

student(
    "Venkataraghavan, Anik",
    402119,
    18,
    [LONE],
    "Pastes his usual unused imports above numpy in the first cell.",
    nb(
        wrong=[LONE],
        top=[
            lines(
                "import torch",
                "import torch.nn as nn",
                "import torch.nn.functional as F",
                "import pandas as pd",
                "from tqdm.auto import tqdm",
                SETUP,
                "",
                "torch.manual_seed(0)",
                "device = 'cuda' if torch.cuda.is_available() else 'cpu'",
            )
        ],
    ),
)

student(
    "O'Dwyer, Saoirse",
    417340,
    18,
    [DIV, COUNTS],
    "Seaborn and pandas displays sit inside answer cells, one of them ahead of the answer.",
    nb(
        {
            HAND: [lines(cell(HAND), "sns.barplot(x=['a', 'b', 'c'], y=softmax_by_hand)")],
            RAISE: lines(
                "import pandas as pd",
                "old = np.array([0.5, 0.3, 0.2])",
                "new = old * [1, 4, 1]",
                "display(pd.DataFrame({'old': old, 'new': new}))",
                val(RAISE, "list(new / new.sum())"),
            ),
        },
        wrong=[DIV, COUNTS],
        top=[SETUP, "import seaborn as sns\nsns.set_theme()"],
    ),
)

student(
    "Brandvold, Kasper",
    399874,
    14,
    [HAND, PROOF, BATCH],
    "Scratch cells full of typos, and notes to self typed into code cells.",
    nb(
        {
            HAND: ["np.exp(1) + np.exp(3) + np.exp(-1", "np.epx(3)", cell(HAND, WRONG[HAND])],
            LONE: ["leader gets e^d, everyone else gets 1 (there's n-1 of them)", cell(LONE)],
            CENTRE: [cell(CENTRE), "  print(centred_scores(np.array([.5, .5])))\nprnit('ok')"],
        },
        wrong=[BATCH],
        blank=[PROOF],
        end=["ask TA about 1.8!!"],
    ),
    late=True,
)

student(
    "Zhou, Meilin",
    420551,
    19,
    [LOGITS],
    "Magics everywhere: answers are defined under %%time and %%capture.",
    nb(
        {
            PLAIN: ["%%time\n" + cell(PLAIN), "%timeit -n 10 -r 2 plain_softmax(np.ones(5))"],
            GAP: ["np.log?", "%time gap_for_ratio = float(np.log(10))\n" + chk(GAP)],
            BATCH: ["%%capture\n" + cell(BATCH)],
        },
        wrong=[LOGITS],
        top=[
            "%load_ext autoreload\n%autoreload 2\n%matplotlib inline\n" + SETUP,
            "!pwd\n!ls",
            "%load_ext lab_black",
        ],
        end=["%whos"],
    ),
)

student(
    "Haddadin, Rami",
    405628,
    18,
    [RAISE],
    "Three answers lean on helpers.py, which he uploads beside the notebook.",
    {
        NB: nb(
            {
                PLAIN: fn(PLAIN, "return normalise(np.exp(scores))"),
                RAISE: val(RAISE, "normalise(np.array([0.5, 0.3 + np.log(4), 0.2])).tolist()"),
                CENTRE: fn(CENTRE, "return helpers.centre(np.log(q))"),
                BATCH: fn(BATCH, "return normalise(np.exp(scores))"),
            },
            top=[SETUP, "import helpers\nfrom helpers import normalise"],
        ),
        "helpers.py": dedent("""\
            def normalise(w):
                return w / w.sum(axis=-1, keepdims=True)

            def centre(v):
                return v - v.mean()
            """),
    },
)

student(
    "Lindqvist, Åsa",
    411096,
    19,
    [SCALE],
    "Zips her Mac folder: a stale checkpoint, resource forks and a module she needs.",
    {
        "hw1.zip": {
            "hw1/" + NB: nb(
                {BATCH: fn(BATCH, "return rownorm(np.exp(scores))")},
                wrong=[SCALE],
                top=[SETUP + "\nfrom utils import rownorm"],
            ),
            "hw1/utils.py": "def rownorm(a):\n    return a / a.sum(1)[:, None]\n",
            "hw1/.ipynb_checkpoints/01-scores-checkpoint.ipynb": nb(blank=IDS[4:]),
            "hw1/.DS_Store": "\0\0\0\1Bud1",
            "__MACOSX/hw1/._" + NB: "\0\5\26\7Mac OS X",
        }
    },
)

student(
    "Mbeki-Rowe, Thandi",
    418773,
    16,
    [DIV, LONE, LIKELY],
    "Reads her counterexample from an uploaded data.csv; another file was never uploaded.",
    {
        NB: nb(
            {
                DIV: val(DIV, '"b, c, e"'),
                LONE: val(LONE, '"d / (d + n - 1)"'),
                LIKELY: fn(LIKELY, "return np.max(scores, axis=1)"),
                COUNTS: lines(
                    "counts = np.loadtxt('data.csv', delimiter=',', skiprows=1)",
                    val(COUNTS, '{"x": counts[:, 1].tolist()}'),
                ),
            },
            end=["big = np.load('lecture2_scores.npy')\nbatch_softmax(big)[:3]"],
        ),
        "data.csv": "face,count\n1,3\n2,0\n3,5\n4,2\n",
    },
)

student(
    "Petrakis, Eleni",
    403385,
    20,
    [],
    "Compares her own functions with SciPy's softmax in the answer cells; never leans on it.",
    nb(
        {
            PLAIN: lines(
                RIGHT[PLAIN],
                "",
                "t = np.array([1.0, 3.0, -1.0])",
                "assert np.allclose(plain_softmax(t), softmax(t))",
            ),
            CENTRE: lines(RIGHT[CENTRE], "", "print(softmax(centred_scores(np.array([.2, .8]))))"),
            BATCH: [
                cell(
                    BATCH,
                    fn(
                        BATCH,
                        '"""Like scipy.special.softmax(scores, axis=1)."""',
                        "# return softmax(scores, axis=1)  <- not allowed",
                        "return np.array([plain_softmax(r) for r in scores])",
                    ),
                ),
                "M = np.random.randn(4, 3)\nabs(batch_softmax(M) - softmax(M, axis=1)).max()",
            ],
        },
        top=[SETUP + "\nfrom scipy.special import softmax"],
    ),
)

student(
    "Gallowglass, Trent",
    421468,
    13,
    [PLAIN, PROOF, BATCH],
    "Calls SciPy's softmax in both questions that forbid it.",
    nb(
        {
            PLAIN: "from scipy.special import softmax\n\n" + fn(PLAIN, "return softmax(scores)"),
            BATCH: fn(BATCH, "return softmax(scores, axis=1)"),
        },
        blank=[PROOF],
    ),
    late=True,
)

student(
    "Nakashima, Yuto",
    407254,
    17,
    [GAP, BATCH],
    "Gives up on axes and calls his SciPy reference helper from the batch answer.",
    nb(
        {
            PLAIN: [cell(PLAIN), "np.allclose(ref(np.arange(3.)), plain_softmax(np.arange(3.)))"],
            GAP: val(GAP, "10"),
            BATCH: [cell(BATCH, WRONG[BATCH]), cell(BATCH, fn(BATCH, "return ref(scores)"))],
        },
        top=[SETUP, "import scipy.special as sp\nref = lambda a: sp.softmax(a, axis=-1)"],
    ),
)

student(
    "Da Conceição, João Pedro",
    414019,
    19,
    [COUNTS],
    "Keeps every failed attempt in its own cell; the last is the answer.",
    nb(
        {
            DIV: [cell(DIV, val(DIV, s)) for s in ('"a, b"', '"b"', '"b, c, e"', '"e,b"')],
            LONE: [cell(LONE, WRONG[LONE]), cell(LONE, val(LONE, '"1/(1+(n-1)*exp(-d))"'))],
            COUNTS: [cell(COUNTS, val(COUNTS, '{"x": [0, 0]}')), cell(COUNTS, WRONG[COUNTS])],
            BATCH: [
                cell(BATCH, WRONG[BATCH]),
                cell(BATCH, fn(BATCH, "return np.exp(scores) / np.exp(scores).sum(axis=1)")),
                cell(BATCH),
            ],
        }
    ),
)

student(
    "Whitlock, Darcy",
    400962,
    16,
    [RAISE, CENTRE],
    "Rewrites two answers at the bottom: one is mended, the other is still wrong.",
    nb(
        wrong=[RAISE, LIKELY, CENTRE],
        end=[
            "# ---- REDO after office hours ----",
            RIGHT[LIKELY],
            cell(CENTRE, fn(CENTRE, "return np.log(q - q.mean())")),
        ],
    ),
)

student(
    "Achterberg, Femke",
    416487,
    17,
    [HAND, LONE],
    "Does the code first, drags cells about, and pastes three exercises and the setup twice.",
    nb(
        {HAND: val(HAND, "[0.016, 0.117, 0.867]"), LONE: val(LONE, '"exp(d) / n"')},
        order=[
            BATCH,
            PLAIN,
            LIKELY,
            CENTRE,
            DIV,
            LOGITS,
            HAND,
            GAP,
            RAISE,
            PLAIN,
            SCALE,
            COUNTS,
            LONE,
            PROOF,
            LOGITS,
            BATCH,
        ],
        end=[SETUP],
    ),
)

student(
    "Szczepański, Łukasz",
    409530,
    14,
    [PLAIN, SCALE, LIKELY, RAISE],
    "Deletes every check line and the softmaxlab import, so never sees his four mistakes.",
    nb(
        {
            SCALE: val(SCALE, '{"x": [1, 2, 3], "b": -1}'),
            RAISE: val(RAISE, "[0.357, 0.5, 0.143]"),
            LIKELY: fn(LIKELY, "return np.exp(scores).argmax(axis=1)"),
        },
        wrong=[PLAIN],
        checks=False,
        top=["import numpy as np"],
    ),
)

student(
    "Ferreira-Oyelaran, Bisi",
    419204,
    18,
    [CENTRE],
    "Also uploads a scratch notebook that holds an early wrong plain_softmax.",
    {
        "Untitled.ipynb": [
            "import numpy as np",
            "np.exp([1, 3, -1])",
            "_ / _.sum()",
            fn(PLAIN, "return scores / scores.sum()"),
            "1.2 / 1.9",
            "",
        ],
        "hw1_bisi_FINAL.ipynb": nb(wrong=[CENTRE]),
    },
)

student(
    "McAllister-Boone, Cody",
    422815,
    5,
    [GAP, *IDS[5:]],
    "Runs out of time in the middle of a line; the rest is untouched.",
    nb({RAISE: val(RAISE, "[0.5/1.9, ")}, wrong=[GAP], blank=IDS[6:]),
    late=True,
)

student(
    "Tran, Bảo Châu",
    404746,
    17,
    [PROOF],
    "Shadows sum, max, list and finally check with scratch values; the answers avoid them.",
    nb(
        {
            HAND: lines(
                "list = [2.71828, 20.08554, 0.36788]",
                "sum = list[0] + list[1] + list[2]",
                val(HAND, "[v / sum for v in list]"),
            ),
            LIKELY: ["max = np.array([[1, 5], [7, 2]]).max(axis=1)\nmax", cell(LIKELY)],
            CENTRE: [cell(CENTRE), "check = centred_scores(np.array([.1, .9])).mean()\ncheck"],
        },
        blank=[PROOF],
    ),
)

student(
    "Ibarrola, Xabier",
    413658,
    19,
    [DIV],
    "Ran cells out of order: a helper is defined at the bottom, below the answers it serves.",
    nb(
        {
            DIV: val(DIV, '"a, b, e"'),
            PLAIN: fn(PLAIN, "return softmax(scores)"),
            BATCH: fn(BATCH, "return np.apply_along_axis(softmax, 1, scores)"),
        },
        end=[
            "# my helper\ndef softmax(v):\n    w = np.exp(v - np.max(v))\n    return w / np.sum(w)"
        ],
    ),
)

student(
    "Rosenzweig, Talia",
    406193,
    19,
    [LOGITS],
    "Works answers out in SymPy and reuses x, p, d and n from cell to cell.",
    nb(
        {
            SCALE: lines("x = [0, 1]", "b = 3", val(SCALE, "dict(x=x, b=b)")),
            GAP: lines(
                "import sympy as sp",
                "x = sp.symbols('x', real=True)",
                val(GAP, "float(sp.solve(sp.exp(x) - 10, x)[0])"),
            ),
            RAISE: lines("p = np.array([0.5, 0.3, 0.2])", "p[1] *= 4", val(RAISE, "p / p.sum()")),
            LONE: [
                lines(
                    "d, n = sp.symbols('d n')",
                    "p = sp.exp(d) / (sp.exp(d) + n - 1)",
                    "sp.init_printing()",
                    cell(LONE, val(LONE, "str(p)")),
                ),
                "d, n = 2, 10\nnp.exp(d) / (np.exp(d) + n - 1)",
            ],
            LOGITS: val(LOGITS, '"a"'),
        }
    ),
)

student(
    "Park, Jiwoo",
    401577,
    18,
    [BATCH],
    "First namesake; debugging prints are left inside every function.",
    nb(
        {
            PLAIN: fn(
                PLAIN,
                "print('in', scores)",
                "e = np.exp(scores)",
                "print('HERE', e)",
                "return e / np.sum(e)",
            ),
            LIKELY: fn(
                LIKELY,
                "out = []",
                "for row in scores:",
                "    print(row, row.argmax())",
                "    out.append(int(row.argmax()))",
                "return out",
            ),
            CENTRE: fn(CENTRE, "display(q)", "return np.log(q) - np.mean(np.log(q))"),
            BATCH: fn(
                BATCH, "e = np.exp(scores)", "print(e.shape, e.sum(0).shape)", "return e / e.sum(0)"
            ),
        },
        end=["for i in range(20000):\n    print(i, plain_softmax.__name__)"],
    ),
)

student(
    "Park, Jiwoo",
    423090,
    12,
    [SCALE, LONE, PROOF, CENTRE],
    "Second namesake, same file name; prints one result instead of returning it.",
    nb(
        {
            SCALE: val(SCALE, '{"x": [1, 2], "b": 1}'),
            DIV: val(DIV, '"B, E"'),
            CENTRE: fn(CENTRE, "print(np.log(q))"),
        },
        blank=[LONE, PROOF],
        hints=IDS,
    ),
    late=True,
)

student(
    "Delacroix-Huang, Margaux",
    412342,
    19,
    [GAP],
    "Her batch answer is right, by hand, but really runs on torch tensors.",
    nb(
        {
            BATCH: "import torch\n\n"
            + fn(
                BATCH,
                "e = torch.exp(torch.tensor(scores))",
                "return (e / e.sum(dim=1, keepdim=True)).numpy()",
            ),
            GAP: val(GAP, "np.log(10) / 1000"),
        }
    ),
    needs_person=True,
)

student(
    "Yılmaz, Çağrı",
    398405,
    17,
    [COUNTS, CENTRE],
    "Searches for the centring shift in a loop that never updates, so it never ends.",
    nb(
        {
            CENTRE: fn(
                CENTRE,
                "s = np.log(q)",
                "m = s.mean()",
                "while abs(m) > 1e-9:",
                "    s = s - 0.1 * m",
                "return s",
            )
        },
        wrong=[COUNTS],
    ),
    needs_person=True,
)

student(
    "Nwachukwu, Adaeze",
    417981,
    18,
    [HAND, LIKELY],
    "Scratch cells ask for input() and open the debugger.",
    nb(
        {
            HAND: val(HAND, "[1/3, 1, -1/3]"),
            GAP: ["r = float(input('ratio? '))\nprint(np.log(r))", cell(GAP)],
            LIKELY: [
                cell(LIKELY, fn(LIKELY, "return np.argmax(scores, axis=1) + 1")),
                "likeliest_class([1, 2, 3])",
                "%debug",
            ],
        },
        top=["name = input('Your name: ')", SETUP],
    ),
)

student(
    "Stroud, Hollis",
    410768,
    18,
    [RAISE],
    "Respells one function centered_scores, in the check line too; it passes, and is right.",
    nb(
        {
            CENTRE: [cell(CENTRE).replace("centred_scores", "centered_scores")],
            RAISE: val(RAISE, "[0.26, 0.63, 0.11]"),
        }
    ),
)

student(
    "Al-Khatibi, Noor",
    415126,
    14,
    [GAP, LONE, LOGITS, CENTRE],
    "Four answer cells raise or do not parse, and each was wrong anyway.",
    nb(
        {
            GAP: val(GAP, "ln(1000)"),
            LONE: val(LONE, "e^d / (n - 1)"),
            LOGITS: val(LOGITS, "“a”"),
            CENTRE: "def centred_scores(q)\n    return q - q.mean()",
        }
    ),
)

student(
    "Kowalczyk-Reyes, Dominika",
    403907,
    20,
    [],
    "Plots and a tqdm simulation; an unused pandas import heads the cell of a right answer.",
    nb(
        {
            SCALE: [
                cell(SCALE),
                dedent("""\
                import matplotlib.pyplot as plt
                bs = np.linspace(0.1, 5, 30)
                plt.plot(bs, [plain_softmax(b * np.array([1., 2.]))[1] for b in bs])
                plt.savefig('figs/scaling.png')
                plt.show()"""),
            ],
            LONE: [
                cell(LONE),
                dedent("""\
                from tqdm import tqdm
                for n in tqdm(range(2, 50)):
                    plt.scatter(n, np.e / (np.e + n - 1))"""),
            ],
            LIKELY: "import pandas as pd\n\n" + fn(LIKELY, "return scores.argmax(-1)"),
            PROOF: BACKWARDS,
        }
    ),
)

student(
    "Eze, Chukwudi",
    420034,
    17,
    [DIV, PLAIN],
    "Makes warnings fatal, then shows an overflow; his softmax alters its input.",
    nb(
        {
            DIV: val(DIV, '"b, d"'),
            LIKELY: ["np.exp(np.array([1000., 2000.]))  # yep, overflows", cell(LIKELY)],
        },
        wrong=[PLAIN],
        top=[
            SETUP,
            lines(
                "import warnings",
                "warnings.simplefilter('error')",
                "np.seterr(all='raise')",
                "np.set_printoptions(precision=2, suppress=True)",
            ),
        ],
    ),
)

student(
    "Van der Meulen, Sjoerd",
    408245,
    17,
    [PROOF],
    "Clears the namespace at the top and calls exit() after his last answer.",
    nb(
        blank=[PROOF],
        top=["%reset -f", SETUP, "import os\nos.makedirs('out', exist_ok=True)"],
        end=[
            "with open('out/done.txt', 'w') as f:\n    f.write('hw1 done')",
            "# free up the lab machine\nexit()",
        ],
    ),
)

student(
    "Pemberton, Giles",
    424371,
    0,
    IDS,
    "Uploads the untouched handout from his Downloads folder instead of his work.",
    {"01-scores (1).ipynb": nb(blank=IDS)},
    late=True,
)

student(
    "Sørensen, Freja",
    405013,
    16,
    [GAP, LONE, COUNTS],
    "Hands in a script export and a note beside the notebook; one comma is a decimal point.",
    {
        "01_scores.py": "#!/usr/bin/env python\n# coding: utf-8\n\n"
        + "\n\n# In[ ]:\n\n".join(nb({GAP: val(GAP, "6,908")}, wrong=[LONE, COUNTS])),
        "øvelse 1 – scores.ipynb": nb({GAP: val(GAP, "6,908")}, wrong=[LONE, COUNTS]),
        "README.txt": "Wasn't sure which format you wanted so here are both.\r\n",
    },
)

student(
    "D'Amico, Vincent",
    411859,
    10,
    [PLAIN, PROOF, LIKELY, CENTRE, BATCH],
    "Hard-codes one example, leaves stubs, and prints his own 'Correct' lines.",
    nb(
        {
            PLAIN: [
                lines(
                    fn(PLAIN, "return np.array([0.117, 0.867, 0.016])"),
                    "# " + chk(PLAIN),
                    "print('plain-softmax: Correct (2/2).')",
                )
            ],
            LIKELY: fn(LIKELY, "return np.argmax(scores)"),
            CENTRE: fn(CENTRE, "raise NotImplementedError  # TODO"),
            BATCH: fn(BATCH, "return plain_softmax(scores)"),
        },
        blank=[PROOF],
        end=["total = 20\nprint(f'Total: {total}/20')"],
    ),
)

student(
    "Raghunathan, Kavya",
    416720,
    18,
    [SCALE, LOGITS],
    "Pastes from a terminal and a chatbot: >>> prompts, tabs, a main guard, a code fence.",
    nb(
        {
            GAP: [">>> import math\n>>> gap_for_ratio = math.log(10)\n>>> " + chk(GAP)],
            PLAIN: dedent('''\
                from numpy.typing import NDArray

                def plain_softmax(scores: NDArray) -> NDArray:
                    """Numerically stable softmax ✅"""
                    softmax = np.exp(scores - np.max(scores))
                    softmax /= softmax.sum()
                    return softmax

                if __name__ == "__main__":
                    print(plain_softmax(np.array([1.0, 2.0, 3.0])))'''),
            CENTRE: RIGHT[CENTRE].replace("    ", "\t"),
            LOGITS: val(LOGITS, '"a, c"'),
            BATCH: [f"```python\n{RIGHT[BATCH]}\n```", cell(BATCH)],
        },
        wrong=[SCALE],
    ),
)

student(
    "Bjarnadóttir, Hekla",
    402688,
    15,
    [RAISE, PROOF],
    "The first cell moves to a Windows folder before its imports; a local fetch fails too.",
    nb(
        wrong=[RAISE],
        blank=[PROOF],
        top=[
            lines("import os", r"os.chdir(r'C:\Users\hekla\Documents\softmax')", SETUP),
            lines(
                "from urllib.request import urlopen",
                "notes = urlopen('file:///C:/Users/hekla/Downloads/notes.txt').read()",
            ),
            "!dir",
        ],
    ),
)

student(
    "Castellanos, Mateo",
    419566,
    17,
    [HAND, BATCH],
    "Star imports collide: math's exp replaces NumPy's, which breaks the one answer using it.",
    nb(
        {
            HAND: val(HAND, "[exp(1), exp(3), exp(-1)]"),
            GAP: val(GAP, "log(10)"),
            LIKELY: fn(LIKELY, "return argmax(scores, 1)"),
            BATCH: fn(BATCH, "return exp(scores) / sum(exp(scores))"),
        },
        top=[SETUP, "from numpy import *\nfrom math import *"],
    ),
)

student(
    "Oyelowo, Funmi",
    407899,
    18,
    [LONE],
    "A scratch demo halfway down runs until stopped by hand; every answer is plain to mark.",
    nb(
        {
            RAISE: [
                cell(RAISE),
                dedent("""\
            import time
            from IPython.display import clear_output
            s = np.log([0.5, 0.3, 0.2])
            while True:  # press stop when bored
                s[1] += 0.05
                clear_output(wait=True)
                print(plain_softmax(s))
                time.sleep(0.5)"""),
            ],
            LONE: val(LONE, '"1 / (1 + (n - 1) * exp(d))"'),
        }
    ),
)

student(
    "Thistlewood, Wren",
    414455,
    17,
    [PROOF],
    "Uploads two full drafts; the one named v2_final mends two answers, and is the one meant.",
    {
        "scores_old.ipynb": nb(wrong=[GAP, BATCH], blank=[PROOF]),
        "scores_v2_final.ipynb": nb(
            blank=[PROOF],
            top=["# FINAL - please grade this one", SETUP],
            end=["assert prove_gaps_only.count('=') > 1, 'finish 1.8'"],
        ),
    },
    late=True,
)

ABSENT = [
    ("Fairweather, Lorcan", 409147),
    ("Núñez-Baptiste, Célia", 418302),
    ("O'Halloran, Declan", 401263),
    ("Suleimanova, Aigerim", 421940),
]
