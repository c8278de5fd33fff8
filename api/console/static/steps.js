// Steps as marks in their text, and as rows of a list.

import { capital, make } from "./page.js";

const PARTS = ["verb", "target", "argument", "context"];
const KINDS = { hold: "Touch and hold", on: "Turn on", off: "Turn off", key: "Press", manual: "For you:" };

/** Fills the box with the text, and returns each step's first mark. */
export function markText(box, text, steps) {
  const letters = Array.from(text); // Spans count code points.
  const spans = steps
    .flatMap((step, index) => PARTS.filter((part) => step[part]).map((part) => ({ ...step[part], part, index })))
    .sort((one, other) => one.start - other.start);
  const marked = new DocumentFragment();
  const firsts = [];
  let place = 0;
  for (const { start, end, part, index } of spans) {
    if (start < place || start >= end) continue; // "Select A and B" gives its verb to both steps.
    const mark = make("mark", { className: part }, letters.slice(start, end).join(""));
    if (!firsts[index]) {
      firsts[index] = mark;
      mark.dataset.step = index + 1;
    }
    marked.append(letters.slice(place, start).join(""), mark);
    place = end;
  }
  marked.append(letters.slice(place).join(""));
  box.replaceChildren(marked);
  box.hidden = !text;
  return firsts;
}

export function stepRow(step, index, ...trailing) {
  const named = (span) => span && make("b", { dir: "auto" }, span.text);
  const link = step.argument && step.target && (step.kind === "type" ? " in " : " · ");
  const verb = step.kind === "manual" && step.verb ? ` ${step.verb.text}` : "";
  const words = [`${KINDS[step.kind] ?? capital(step.kind)}${verb} `, named(step.argument), link, named(step.target)];
  const notes = [
    step.context?.text,
    step.option && `alternative: ${step.option.text}`,
    step.when === "if_shown" && "if it is shown",
    step.when === "if_wanted" && "optional",
    step.needs_input && "asks you",
  ].filter(Boolean);
  const remarks = notes.length && make("span", { className: "quiet" }, ` (${notes.join(", ")})`);
  const number = make("span", { className: "number" }, `${index + 1}`);
  return make("li", {}, make("div", { className: "step" }, number, " ", make("span", {}, ...words, remarks), " ", ...trailing));
}
