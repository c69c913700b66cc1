// Brings a chapter's exercises, or the page of progress, to life.
import sizes from "../runtime/sizes.js";
import { download, notebookTools, scoreOf } from "./chapter.js";
import { element } from "./dom.js";
import { addForm } from "./form.js";
import { statusLine } from "./marking.js";
import { ownCells } from "./own-cells.js";
import * as store from "./store.js";

const NO_RUNTIME = "This copy of the book was built without npm, so it cannot check answers. Use the notebook.";
const described = (place) => JSON.parse(place.dataset.exercise);
const places = [...document.querySelectorAll(".answer[data-exercise]")];
const canCheck = "numpy.zip" in sizes;

if (!canCheck) {
  for (const place of places) place.append(element("p", { className: "unsaved" }, NO_RUNTIME));
} else if (places.length) {
  const chapter = places.map(described);
  places.forEach((place, at) => addForm(place, chapter[at], chapter));
  const score = element("p", {}, "You have ", scoreOf(chapter), " in this chapter. ", element("a", { href: "progress.html" }, "See your progress"), ".");
  const heading = element("h2", {}, "Your answers");
  document.querySelector("article > section").append(element("section", { className: "your-answers" }, heading, score, notebookTools(chapter), ownCells(chapter)));

  // Without scripts, this link gives the blank notebook.
  for (const link of document.querySelectorAll(".exercise-links a.download")) {
    const [activity, report] = statusLine();
    link.closest(".exercise-links").append(activity);
    link.onclick = (event) => {
      event.preventDefault();
      download(chapter, report).then(report, (error) => report(error.message));
    };
  }
}

const listed = [...document.querySelectorAll(".progress-of li")].map(described);
document.querySelector(".progress-of")?.before(element("p", { className: "total" }, "In all, you have ", scoreOf(listed), "."));

for (const details of document.querySelectorAll(".progress-of")) {
  const items = [...details.querySelectorAll("li")];
  const chapter = items.map(described);
  details.querySelector("summary").append(scoreOf(chapter));
  if (canCheck) details.append(notebookTools(chapter));
  const states = items.map((item) => item.appendChild(element("span", { className: "state" })));
  const refresh = () =>
    chapter.forEach(({ id }, at) => {
      const record = store.read(id);
      states[at].textContent = record?.result?.heading ?? (record ? "Not checked" : "Not begun");
      states[at].dataset.status = record?.result?.status ?? "";
    });
  store.watch(refresh);
  refresh();
}
