// The form for a new how-to: its examples, and Run.

import { linkTo } from "./address.js";
import { currentMarks, currentOptions, currentText, replaceDraft } from "./draft.js";
import { byId } from "./page.js";
import { readNow, readSoon, stepsOf, values } from "./reading.js";
import { Refusal, command } from "./service.js";
import { startRun } from "./starting.js";

const form = byId("how-to");
const isText = (element) => element.id === "instruction";

async function start() {
  const [text, marks, options] = [currentText(), currentMarks(), currentOptions()];
  if (!text.trim()) {
    byId("instruction").focus();
    throw new Refusal("There is nothing to run yet. Write a how-to or a goal, or choose an example.");
  }
  const run = await startRun(text, await stepsOf(text), marks, options, values.read());
  replaceDraft({ text: "" }, { sent: text === currentText() }); // The text may hold a secret, which the run's own copy masks.
  location.hash = linkTo(run.id);
}

addEventListener("draft-loaded", () => {
  values.show([]);
  readNow(true);
});

form.addEventListener("input", (event) => {
  if (!isText(event.target)) return;
  readSoon();
  if (event.inputType === "insertFromPaste") readNow(true);
});

form.addEventListener("keydown", (event) => {
  if (isText(event.target) && event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
});

form.addEventListener("submit", command("No reply came. Press Run again: the same text will not be run twice.", start));

byId("examples").addEventListener("click", ({ target }) => {
  if (!target.matches("button")) return;
  replaceDraft({ text: target.textContent });
  byId("instruction").focus();
});
