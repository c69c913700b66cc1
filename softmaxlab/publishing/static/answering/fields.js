// The inputs that an exercise's kind describes. An answer maps the names of its fields to their text.
import { element } from "./dom.js";

const AS_TYPED = { spellcheck: false, autocomplete: "off", autocapitalize: "off" };
const KEYS = "Shift+Enter checks. To indent, type spaces, or press Ctrl+] and Ctrl+[.";

/** A code editor, over a line that says how to use it. */
export async function codeEditor(options) {
  const { editor } = await import("../runtime/editor.js");
  return [editor(options), element("p", { className: "keys" }, KEYS)];
}

/** Fill `holder` with the inputs that show `answer`. `box` is the exercise that it lies in. */
export async function showFields(holder, box, exercise, answer, { changed, submit }) {
  const label = `Your answer to ${exercise.heading}`;
  const [{ widget }] = exercise.fields;
  async function replaceWith(other) {
    changed(other);
    await showFields(holder, box, exercise, other, { changed, submit });
    (holder.querySelector("input, textarea, .cm-content") ?? box.querySelector("input")).focus();
  }
  const input = (field) =>
    element(field.widget === "lines" ? "textarea" : "input", {
      ...AS_TYPED,
      ...(field.label ? {} : { ariaLabel: label }),
      placeholder: field.placeholder,
      value: answer[field.name] ?? "",
      oninput: ({ target }) => changed((answer = { ...answer, [field.name]: target.value })),
      onkeydown(event) {
        const wanted = field.widget === "line" || event.ctrlKey || event.metaKey || event.shiftKey;
        if (event.key === "Enter" && wanted) event.preventDefault(), submit();
      },
      // A line would lose the line breaks of a notebook's cell.
      onpaste(event) {
        const cell = event.clipboardData.getData("text").replaceAll("\r\n", "\n");
        if (!cell.trim().includes("\n") || !new RegExp(`^${exercise.variable} *=`, "m").test(cell)) return;
        event.preventDefault();
        replaceWith({ cell });
      },
    });

  // A notebook may have computed any kind of answer in code. Typing over that brings the usual form back.
  const isCode = widget === "code" || answer.cell?.trim();
  const hasOptions = widget === "one" || widget === "several";
  function edited(cell) {
    if (widget === "code" || cell.includes(exercise.variable) || cell.trim().includes("\n")) return changed({ cell });
    replaceWith(hasOptions ? {} : { [exercise.fields[0].name]: cell.trim() });
  }
  if (!isCode) answer = Object.fromEntries(Object.entries(answer).filter(([name]) => name !== "cell"));
  if (hasOptions) showOptions(box, exercise, answer, changed);
  if (isCode) {
    holder.replaceChildren(...(await codeEditor({ text: answer.cell ?? exercise.stub, label, submit, changed: edited })));
  } else {
    const labelled = (field) => (field.label ? element("label", {}, `${field.label} =`, input(field)) : input(field));
    holder.replaceChildren(...(hasOptions ? [] : exercise.fields.map(labelled)));
  }
}

/** Put a radio button or a tick box on each option in the question's list. */
function showOptions(box, exercise, answer, changed) {
  const list = [...box.querySelectorAll(":scope > ul")].at(-1);
  if (!list.role) {
    Object.assign(list, { role: "group", className: "options", ariaLabel: `Options for ${exercise.heading}` });
    [...list.children].forEach((item, at) => {
      const type = exercise.fields[0].widget === "several" ? "checkbox" : "radio";
      const input = element("input", { type, name: exercise.id, value: String.fromCharCode(97 + at) });
      item.role = "none";
      item.replaceChildren(element("label", {}, input, element("span", {}, ...item.firstElementChild.childNodes)));
    });
  }
  const inputs = [...list.querySelectorAll("input")];
  const chosen = (answer.value ?? "").split(", ");
  for (const input of inputs) Object.assign(input, { checked: chosen.includes(input.value), disabled: "cell" in answer });
  list.onchange = () => changed({ value: inputs.filter((input) => input.checked).map((input) => input.value).join(", ") });
}
