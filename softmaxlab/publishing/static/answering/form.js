// One exercise in its chapter: the inputs, the buttons and the verdict.
import { button, element, typeset } from "./dom.js";
import { output, scrollToCaret, sentences } from "./feedback.js";
import { showFields } from "./fields.js";
import { mark, statusLine } from "./marking.js";
import { ask } from "./python.js";
import { solutionButton } from "./solution.js";
import * as store from "./store.js";

export const UNSAVED = "This browser is not saving your answers. Download them before you leave the page.";

export function addForm(place, exercise, chapter) {
  const box = place.closest(".exercise");
  const fields = element("div", { className: "fields" });
  const verdict = element("div", { className: "verdict mathjax_ignore tex2jax_ignore", ariaLive: "polite" });
  const maths = element("div", { className: "as-read" });
  const warning = element("p", { className: "unsaved", hidden: store.saving }, UNSAVED);
  const [activity, report] = statusLine();

  let checking = false;
  let isDue = false; // The reader may ask again while a check is under way.
  async function submit() {
    isDue = true;
    if (checking) return;
    checking = true;
    while (isDue) {
      isDue = false;
      report("Checking");
      await mark([exercise.id], chapter, report).then(() => report(), (error) => report(error.message));
    }
    checking = false;
  }
  const show = () =>
    showFields(fields, box, exercise, store.read(exercise.id)?.answer ?? {}, {
      submit,
      changed: (answer) => store.write(exercise.id, { answer }),
    });
  const refresh = () => showVerdict(verdict, maths, store.read(exercise.id)?.result);

  const check = Object.assign(button("Check", submit), { className: "main" });
  const solution = element("div", { className: "worked", hidden: true });
  const buttons = element("div", { className: "buttons" }, check, hintButton(box), solutionButton(box, exercise, solution, report));
  place.append(fields, buttons, activity, warning, verdict, maths);
  box.querySelector(".exercise-links").before(solution);
  show();
  refresh();

  store.watch(({ id, replaced }) => {
    warning.hidden = store.saving;
    if (id === exercise.id && replaced) show();
    if (id === exercise.id) refresh();
  });
  // Python loads when the reader first turns to an exercise, and not before.
  const prepare = ({ target }) => {
    if (!target.matches("input, textarea, .cm-content")) return;
    box.removeEventListener("focusin", prepare);
    const finished = () => checking || report();
    ask(null, { bundles: exercise.needsChecker ? ["sympy"] : [], report }).then(finished, finished);
  };
  box.addEventListener("focusin", prepare);
}

/** Show a result. With none, the answer has changed, and the last one stays as a faded reminder. */
function showVerdict(verdict, maths, result) {
  verdict.classList.toggle("stale", !result);
  if (!result) return;
  verdict.dataset.status = result.status;
  verdict.replaceChildren(element("strong", {}, `${result.heading}. `), ...sentences(result.feedback), ...output(result));
  scrollToCaret(verdict);
  window.MathJax?.typesetClear?.([maths]);
  const lines = (result.typeset ?? []).map((line) => element("p", { className: "math" }, `\\(\\displaystyle ${line}\\)`));
  maths.replaceChildren(...lines);
  if (lines.length) typeset(maths);
}

function hintButton(box) {
  const hints = [...box.querySelectorAll(":scope > details")];
  for (const hint of hints) hint.hidden = true;
  const next = button("Hint", () => {
    const hint = hints.find((each) => each.hidden) ?? hints.at(-1);
    Object.assign(hint, { hidden: false, open: true });
    hint.querySelector("summary").focus();
    next.textContent = hint === hints.at(-1) ? "Hint" : "Next hint";
    next.disabled = hint === hints.at(-1);
  });
  return next;
}
