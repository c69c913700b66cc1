// A chapter's score so far, and moving its answers to and from a notebook.
import { button, element } from "./dom.js";
import { UNSAVED } from "./form.js";
import { markAll, notebookKey, statusLine, workOn } from "./marking.js";
import * as store from "./store.js";

const MAX_BYTES = 50e6;

/** An element that keeps showing the points earned on some exercises. */
export function scoreOf(exercises) {
  const total = (points) => Math.round(100 * exercises.reduce((sum, each) => sum + points(each), 0)) / 100;
  const score = element("span", { className: "score" });
  const refresh = () => {
    const earned = total(({ id }) => store.read(id)?.result?.score ?? 0);
    score.textContent = `${earned} of ${total(({ points }) => points)} points`;
  };
  store.watch(refresh);
  refresh();
  return score;
}

/** Save the reader's answers as a notebook, and bring their marks up to date with it. */
export async function download(exercises, report) {
  const name = `${exercises[0].stem}.ipynb`;
  const [notebook] = await workOn(exercises, "download", [], report);
  const href = URL.createObjectURL(new Blob([notebook], { type: "application/x-ipynb+json" }));
  element("a", { href, download: name }).click();
  await markAll(exercises, report);
  return `Downloaded ${name}.`;
}

export function notebookTools(exercises) {
  const [activity, report] = statusLine();
  const reporting = (work) => () => work().then(report, (error) => report(error.message));

  async function upload() {
    const [file] = picker.files;
    if (!file) return "";
    if (file.size > MAX_BYTES) return "That file is over 50 MB. Clear its outputs, and save it again.";
    const text = await file.text();
    picker.value = "";
    const [{ answers, layout, replaces }] = await workOn(exercises, "load", [text], report);
    if (replaces && !confirm(`This replaces ${replaces} of your answers or cells here. Go on?`)) return "Nothing was loaded.";
    for (const [id, answer] of Object.entries(answers)) store.write(id, { answer }, true);
    store.write(notebookKey(exercises), { answer: { cells: layout } }, true);
    await markAll(exercises, report);
    return `Loaded and checked ${Object.keys(answers).length} of the ${exercises.length} answers.`;
  }

  const picker = element("input", { type: "file", accept: ".ipynb", hidden: true, onchange: reporting(upload) });
  const warning = element("p", { className: "unsaved", hidden: store.saving }, UNSAVED);
  store.watch(() => (warning.hidden = store.saving));
  const buttons = [button("Download as a notebook", reporting(() => download(exercises, report))), button("Load a notebook", () => picker.click())];
  return element("div", { className: "tools" }, element("div", { className: "buttons" }, ...buttons, picker), activity, warning);
}
