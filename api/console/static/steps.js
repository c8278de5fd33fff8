// Steps as marks in their text, and as rows of a list, with the words that were passed over.

import { capital, make } from "./page.js";

const PARTS = ["verb", "target", "argument", "context", "condition"];
const KINDS = { hold: "Touch and hold", on: "Turn on", off: "Turn off", key: "Press", manual: "For you:" };
const EXPECTED = { shown: "must be shown", absent: "must be absent", on: "must be on", off: "must be off" };
const ROLES = {
  step: "a command beside the procedure",
  expectation: "an expectation beside the procedure",
  condition: "a condition with no step",
  prohibition: "something not to do",
  title: "a title",
  remark: "a remark",
  other_language: "not in English",
};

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
    if (!firsts[index] && part !== "condition") {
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
  const argument = step.expect && step.argument?.text === step.expect ? null : step.argument;
  const link = argument && step.target && (step.kind === "type" ? " in " : " · ");
  const verb = step.kind === "manual" && step.verb ? ` ${step.verb.text}` : "";
  const words = [`${KINDS[step.kind] ?? capital(step.kind)}${verb} `, named(argument), link, named(step.target)];
  const notes = [
    step.context?.text,
    step.option && `alternative: ${step.option.text}`,
    EXPECTED[step.expect],
    step.when === "if_true" && !step.condition && "under a condition",
    step.when === "if_shown" && "if it is shown",
    step.when === "if_wanted" && "optional",
    step.needs_input && "asks you",
  ].filter(Boolean);
  const remarks = notes.length && make("span", { className: "quiet" }, ` (${notes.join(", ")})`);
  const condition = step.condition && make("span", { className: "aside", dir: "auto" }, `Condition: ${step.condition.text}`);
  const doubt = step.unsure && make("span", { className: "aside" }, "Unsure: the text may not ask for this.");
  const number = make("span", { className: "number" }, `${index + 1}`);
  return make("li", {}, make("div", { className: "step" }, number, " ", make("span", {}, ...words, remarks, condition, doubt), " ", ...trailing));
}

export function listPassedOver(box, clauses = []) {
  const row = ({ text, role }) => make("li", {}, make("q", { dir: "auto" }, text), " ", make("span", { className: "quiet" }, `(${ROLES[role] ?? role})`));
  box.querySelector("ol").replaceChildren(...clauses.map(row));
  box.hidden = !clauses.length;
}
