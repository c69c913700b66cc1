// Feedback and printed output, as elements. All of it is text, and none is read as HTML.
import { element } from "./dom.js";

/** Lines keep their shape and scroll, so that a caret stays under what it points at. */
export const block = (text) => element("pre", { tabIndex: 0 }, text);

/** Feedback has code between backticks, and quoted input on indented lines. */
export function sentences(feedback) {
  return feedback.split(/((?:\n {2}.*)+|`[^`\n]+`)/).map((piece, at) => {
    if (at % 2 === 0) return piece;
    return piece[0] === "`" ? element("code", {}, piece.slice(1, -1)) : block(dedented(piece.slice(1)));
  });
}

function dedented(text) {
  const margin = Math.min(...text.split("\n").map((line) => line.search(/\S|$/)));
  return text.replace(new RegExp(`^ {${margin}}`, "gm"), "");
}

/** The errors in a cell, and what it printed. */
export function output({ notes = [], printed = "" }) {
  const lines = notes.map((note) => element("p", {}, ...sentences(note)));
  return printed ? [...lines, element("p", {}, "It printed:"), block(printed)] : lines;
}

export function scrollToCaret(holder) {
  for (const pre of holder.querySelectorAll("pre")) {
    const lines = pre.textContent.split("\n");
    const share = lines.at(-1).length / Math.max(...lines.map((line) => line.length));
    if (/^ *\^$/.test(lines.at(-1))) pre.scrollLeft = share * pre.scrollWidth - 0.7 * pre.clientWidth;
  }
}
