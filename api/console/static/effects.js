// What a change to one step did to the reading of the others.

import { lastSpan, size } from "./places.js";
import { stepRows } from "./steps.js";

const PRONOUN = /^(?:it|this|that|them)$/i;
const OTHERWISE = /^(?:otherwise|else|or else|if not)\b/i;
const MOST_TOLD = 3;

/** `before` and `after` are `{text, steps}`. `index` is that of the step that was meant to change, if any was. */
export function sideEffects(before, after, { start, text }, index) {
  const [old, fresh] = [before, after].map(readingsOf);
  const changed = old.filter((one, place) => {
    if (place === index) return false;
    const same = fresh.find(({ meaning, taken }) => !taken && meaning === one.meaning);
    if (same) same.taken = true;
    return !same;
  });
  const isWritten = ({ span }) => span && span.end > start && span.start < start + size(text);
  const others = fresh.filter((one) => !one.taken && !isWritten(one) && one.meaning !== old[index]?.meaning);
  const told = [
    ...changed.slice(0, MOST_TOLD).map(({ words }) => `“${words}” no longer means what it did.`),
    ...others.slice(0, MOST_TOLD).map(({ words, number }) => `Step ${number} is now “${words}”.`),
  ];
  return told.length ? `That changed other steps too. ${told.join(" ")} Check them, or press Ctrl+Z in the text.` : "";
}

function readingsOf({ text, steps }) {
  const written = steps.toSorted((one, other) => (lastSpan(one)?.start ?? 0) - (lastSpan(other)?.start ?? 0));
  return stepRows(text, steps, () => []).map((row, index) => {
    const step = steps[index];
    const parts = [...row.querySelector(".number + span").childNodes];
    const words = parts.map((part) => (part.className === "aside" ? "; " : "") + part.textContent).join("").trim();
    return { words, number: index + 1, span: lastSpan(step), meaning: `${words}\n${referent(step, written[written.indexOf(step) - 1])}` };
  });
}

/** "It" and "Otherwise" keep their words when the step before them is another. */
function referent({ unless, target, condition }, earlier) {
  if (OTHERWISE.test(condition?.text)) return earlier?.condition?.text;
  return unless || PRONOUN.test(target?.text) ? earlier?.target?.text : "";
}
