// Steps as marks in their text, and as rows of a list, with the words that were passed over.

import { capital, make } from "./page.js";
import { Places } from "./places.js";

const PARTS = ["verb", "target", "argument", "context", "condition"];
const KINDS = {
  hold: "Touch and hold",
  on: "Turn on",
  off: "Turn off",
  key: "Press",
  manual: "For you:",
  save: "Save the value of",
  link: "Open the link",
  stop: "Force stop",
  grant: "Grant the permission",
  revoke: "Revoke the permission",
  rotate: "Rotate to",
  clear_data: "Clear the data of",
  hide_keyboard: "Hide the keyboard",
  screenshot: "Take a screenshot",
  run: "Run the file",
};
/** What stands between a step's two spans. The argument comes first only in those that `ARGUMENT_FIRST` names. */
const LINKS = { type: " in ", swipe: " on ", save: " as ", drag: " onto ", grant: " to ", revoke: " from " };
const ARGUMENT_FIRST = ["type", "swipe", "grant", "revoke"];
const EXPECTED = {
  shown: "be shown",
  absent: "be absent",
  on: "be on",
  off: "be off",
  empty: "be empty",
  filled: "not be empty",
  enabled: "be enabled",
  disabled: "be disabled",
};
const COMPARED = {
  equal: " equals ",
  unequal: " does not equal ",
  containing: " contains ",
  lacking: " does not contain ",
  starting: " starts with ",
  ending: " ends with ",
  count: ", how many: ",
};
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
    mark.dataset.of = index;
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

/** `trailing` gives the elements that end a step's row. */
export function stepRows(text, steps, trailing) {
  const places = new Places(text, steps);
  return steps.map((step, index) => stepRow(step, index, places, trailing(step, index)));
}

function wordsOf({ kind, verb, target, argument, context, expect }, clause) {
  const named = (text) => text && make("b", { dir: "auto" }, text);
  if (kind === "manual") return [named(clause || [verb, target, argument].map((span) => span?.text ?? "").join(" "))];
  const spans = [target?.text, kind === "drag" ? context?.text : argument?.text !== expect && argument?.text];
  const [first, second] = ARGUMENT_FIRST.includes(kind) ? spans.reverse() : spans;
  return [named(first), first && second && (LINKS[kind] ?? COMPARED[expect] ?? " · "), named(second)];
}

export function stepRow(step, index, places, trailing = []) {
  const clause = step.kind === "manual" && places.clause(index);
  // Only its verb tells whether a panel is opened or closed.
  const lead = KINDS[step.kind] ?? capital((step.kind === "panel" && step.verb?.text) || step.kind);
  const words = [`${lead} `, ...wordsOf(step, clause)];
  const saysOptional = /\boptional\b/i.test(`${clause} ${step.target?.text} ${step.argument?.text} ${step.context?.text}`);
  const notes = [
    step.kind !== "drag" && step.context?.text.replace(/^\((.*)\)$/, "$1"),
    step.option && `alternative: ${step.option.text}`,
    EXPECTED[step.expect] && `must ${EXPECTED[step.expect]}`,
    step.unless && `only if “${step.unless.text}” is missing`,
    step.when === "if_true" && !step.condition && "under a condition",
    step.when === "if_shown" && "if it is shown",
    step.when === "if_wanted" && !saysOptional && "optional",
    step.needs_input && "asks you",
  ].filter(Boolean);
  const remarks = notes.length && make("span", { className: "quiet" }, ` (${notes.join(", ")})`);
  const asides = [
    step.condition && `Condition: ${step.condition.text}`,
    ...(step.repeats ?? []).map(({ text }) => `Repeated: ${text}`),
    step.unsure && "Unsure: the text may not ask for this.",
  ].filter(Boolean).map((text) => make("span", { className: "aside" }, text));
  const number = make("span", { className: "number" }, `${index + 1}`);
  return make("li", {}, make("div", { className: "step" }, number, " ", make("span", {}, ...words, remarks, ...asides), " ", ...trailing));
}

export function listPassedOver(box, clauses = [], trailing = () => null) {
  const why = (role) => make("span", { className: "quiet" }, `(${ROLES[role] ?? role})`);
  const row = (clause) => make("li", {}, make("q", { dir: "auto" }, clause.text), " ", why(clause.role), " ", trailing(clause));
  box.querySelector("ol").replaceChildren(...clauses.map(row));
  box.hidden = !clauses.length;
}
