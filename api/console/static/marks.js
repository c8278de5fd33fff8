// The person's marks on steps, "include" and "leave out". Each is a place in the text, so it holds none of its words.

import { lastSpan } from "./places.js";

export function markOn(step, kind) {
  const { start, end } = lastSpan(step);
  return { kind, start, end };
}

export function isOn(mark, step) {
  const span = lastSpan(step);
  return Boolean(span) && mark.start < span.end && span.start < mark.end;
}

/** Only an optional step is included, since a yes for any other would approve its risk. */
export function marked(marks, kind, steps) {
  const has = (step) => marks.some((mark) => mark.kind === kind && isOn(mark, step));
  return [...steps.keys()].filter((index) => has(steps[index]) && (kind !== "include" || steps[index].when === "if_wanted"));
}

export function marksOfRun({ steps, given = {} }) {
  const kindOf = (step, index) => (step.reason_code === "left_out" ? "leave_out" : given[index] === "yes" && "include");
  return steps.flatMap((step, index) => (kindOf(step, index) && lastSpan(step) ? [markOn(step, kindOf(step, index))] : []));
}
