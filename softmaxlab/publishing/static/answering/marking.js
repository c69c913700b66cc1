import { element } from "./dom.js";
import { ask } from "./python.js";
import * as store from "./store.js";

/** Where the layout of a chapter's loaded notebook is stored. */
export const notebookKey = ([{ chapter }]) => `notebook:${chapter}`;

/** Ask Python to do a task with what is stored for a chapter. Resolves to its reply, and those records. */
export async function workOn(exercises, task, parameters, report) {
  const keys = [...exercises.map(({ id }) => [id, id]), ["notebook", notebookKey(exercises)]];
  const records = Object.fromEntries(keys.map(([name, key]) => [name, store.read(key)]).filter(([, record]) => record));
  return [await ask([task, exercises[0].chapter, records, ...parameters], { report }), records];
}

/** Check the answers with these ids. Others may use them, so any result that changes is stored too. */
export async function mark(ids, exercises, report) {
  const [results, records] = await workOn(exercises, "mark", [ids], report);
  for (const [name, result] of Object.entries(results)) {
    const key = name === "notebook" ? notebookKey(exercises) : name;
    const answer = records[name]?.answer ?? {};
    // The reader may have typed on in the meantime.
    if (JSON.stringify(store.read(key)?.answer ?? {}) === JSON.stringify(answer)) store.write(key, { answer, result });
  }
}

/** Check every answer afresh, as `grade` would. */
export function markAll(exercises, report) {
  const begun = exercises.filter(({ id }) => store.read(id)).map(({ id }) => id);
  return mark([...begun, "notebook"], exercises, report);
}

/** A line that says what Python is doing, and the function that updates it. With no text it clears. */
export function statusLine() {
  const words = element("span", { role: "status" });
  const bar = element("progress", { hidden: true, ariaLabel: "Loading" });
  const report = (text = "", share) => {
    if (words.textContent !== text) words.textContent = text;
    bar.hidden = share === undefined;
    if (share < 1) bar.value = share;
    else bar.removeAttribute("value");
  };
  return [element("span", { className: "activity" }, words, bar), report];
}
