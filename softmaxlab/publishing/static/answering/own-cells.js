// The cells that a reader added to a notebook that they loaded. They run with the answers.
import { element } from "./dom.js";
import { output } from "./feedback.js";
import { codeEditor } from "./fields.js";
import { markAll, notebookKey, statusLine } from "./marking.js";
import * as store from "./store.js";

export function ownCells(exercises) {
  const key = notebookKey(exercises);
  const holder = element("div", { className: "own-cells" });
  const [activity, report] = statusLine();
  const submit = () => markAll(exercises, report).then(() => report(), (error) => report(error.message));
  let outputs = [];

  async function show() {
    const cells = store.read(key)?.answer.cells ?? [];
    const own = cells.filter((cell) => cell.own);
    outputs = own.map(() => element("div", { className: "verdict mathjax_ignore" }));
    const parts = own.map(async (cell, at) => {
      const label = `Your cell ${at + 1}`;
      const changed = (source) => (Object.assign(cell, { source }), store.write(key, { answer: { cells } }));
      const text = () => [element("textarea", { value: cell.source, ariaLabel: label, oninput: ({ target }) => changed(target.value) })];
      const fields = cell.cell_type === "code" ? await codeEditor({ text: cell.source, label, changed, submit }) : text();
      return element("div", { className: "answer" }, element("strong", {}, label), ...fields, outputs[at]);
    });
    const about = element("p", {}, "Your notebook has cells of its own. They keep their places, run with your answers, and go into the download.");
    holder.replaceChildren(...(own.length ? [about, ...(await Promise.all(parts)), activity] : []));
    refresh();
  }
  function refresh() {
    const shown = store.read(key)?.result?.cells ?? {};
    outputs.forEach((place, at) => place.replaceChildren(...output(shown[`your cell ${at + 1}`] ?? {})));
  }
  store.watch(({ id, replaced }) => id === key && (replaced ? show() : refresh()));
  show();
  return holder;
}
