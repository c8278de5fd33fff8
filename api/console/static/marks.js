// The person's marks on steps, "include" and "leave out". Each is a place in the text, so it holds none of its words.

import { lastSpan, size } from "./places.js";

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
  const places = marks.filter((mark) => mark.kind === kind).map((mark) => steps.findIndex((step) => isOn(mark, step)));
  return [...new Set(places)].filter((index) => index >= 0 && (kind !== "include" || steps[index].when === "if_wanted"));
}

export function marksOfRun({ steps, given = {} }) {
  const kindOf = (step, index) => (step.reason_code === "left_out" ? "leave_out" : given[index] === "yes" && "include");
  return steps.flatMap((step, index) => (kindOf(step, index) && lastSpan(step) ? [markOn(step, kindOf(step, index))] : []));
}

/** Where the marks are after an edit. One whose words were rewritten goes with them, if they are there just once. */
export function moved(marks, oldText, newText) {
  if (!marks.length) return marks;
  const [before, after] = [oldText, newText].map((text) => Array.from(text));
  const [most, growth] = [Math.min(before.length, after.length), after.length - before.length];
  let [head, tail] = [0, 0];
  while (head < most && before[head] === after[head]) head++;
  while (tail < most - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const changeEnd = before.length - tail;
  return marks.flatMap(({ kind, start, end }) => {
    if (end <= head) return [{ kind, start, end }];
    if (start >= changeEnd) return [{ kind, start: start + growth, end: end + growth }];
    const isWithin = start <= head && changeEnd <= end && changeEnd - head < end - start;
    if (isWithin) return [{ kind, start, end: end + growth }];
    const pieces = newText.split(before.slice(start, end).join(""));
    return pieces.length === 2 ? [{ kind, start: size(pieces[0]), end: size(pieces[0]) + end - start }] : [];
  });
}
