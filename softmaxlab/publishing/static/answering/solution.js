// The worked solution, brought from its own page, with the answer as the fields take it.
import { button, element, typeset } from "./dom.js";
import { block } from "./feedback.js";

export function solutionButton(box, exercise, holder, report) {
  const address = new URL(box.querySelector(".exercise-links a[href*='#solution-']").href);
  const toggle = button("Show solution", async () => {
    if (!holder.hasChildNodes()) {
      try {
        const page = new DOMParser().parseFromString(await (await fetch(address)).text(), "text/html");
        const section = page.querySelector(address.hash).closest("section");
        for (const part of section.querySelectorAll(":scope > :is(h2, span, .question), .output.text_html")) part.remove();
        for (const link of section.querySelectorAll("a[href]")) link.href = new URL(link.getAttribute("href"), address);
        for (const code of section.querySelectorAll("pre")) code.tabIndex = 0;
        fitToFields(section, exercise);
        holder.replaceChildren(element("p", {}, element("strong", {}, "Solution")), ...section.children);
      } catch {
        return report("The solution could not be fetched. Check your connection.");
      }
    }
    holder.hidden = !holder.hidden;
    toggle.textContent = holder.hidden ? "Show solution" : "Hide solution";
    if (!holder.hidden) typeset(holder);
  });
  return toggle;
}

/** The solution's cell is written for a notebook: it sets a variable, and ends with a check. */
function fitToFields(section, { id, fields, solution, hasWorking }) {
  const check = `check("${id}"`;
  const code = [...section.querySelectorAll(".cell_input pre")].find((pre) => pre.textContent.includes(`\n${check}`));
  const end = code.textContent.lastIndexOf(`\n${check}`);
  while (code.textContent.length > end) code.lastChild.remove();
  if ("cell" in solution) return code.classList.add("to-type");
  const typed = fields.flatMap(({ name, label }) => [
    element("p", {}, label ? `For ${label}, give:` : "The answer to give:"),
    Object.assign(block(solution[name]), { className: "to-type" }),
  ]);
  const cell = code.closest(".cell");
  cell.after(...typed);
  if (!hasWorking) cell.remove();
}
