// The code editor. `prepare.mjs` bundles this with CodeMirror.
import { python } from "@codemirror/lang-python";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { drawSelection, EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

/** Tab is left alone, so that it still moves between controls. Ctrl+] and Ctrl+[ indent. */
export function editor({ text, label, changed, submit }) {
  const run = () => (submit(), true);
  const view = new EditorView({
    doc: text,
    extensions: [
      keymap.of([{ key: "Mod-Enter", run }, { key: "Shift-Enter", run }, ...defaultKeymap, ...historyKeymap]),
      history(),
      lineNumbers(),
      drawSelection(),
      python(),
      indentUnit.of("    "),
      indentOnInput(),
      bracketMatching(),
      syntaxHighlighting(classHighlighter),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": label }),
      EditorView.updateListener.of((update) => update.docChanged && changed(view.state.doc.toString())),
    ],
  });
  // Sphinx takes "/" for its search unless the target is an input, which an editor is not.
  view.dom.addEventListener("keydown", (event) => event.stopPropagation());
  return view.dom;
}
