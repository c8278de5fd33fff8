// Where each step's words stand in its text, and the changes to that text which rewrite, remove or add a step.

const OPENERS = /(?:["“‘«*_`]|<\w[^<>]*>)+$/;
const CLOSERS = /^(?:["”’»*_`]|<\/\w+>)+/;
const SENTENCE_END = /[.!?](?=[\s<]|$)|\n|<\/(?:li|p)>/;
const ITEM_MARKER = /^[ \t]*(?:[-*+•]|\d+[.)])?[ \t]*/;
const JOINER = /[\s,;]*(?:\b(?:and|then|and then)\b)?[\s,;]*$/;
const NEAR = 300;

const spansOf = (step) => [step.verb, step.target, step.argument, step.context].filter((span) => span?.end > span?.start);

/** The span that no other step shares, since the hops of a path have one verb. */
export const lastSpan = (step) => spansOf(step).reduce((last, span) => (last && last.start >= span.start ? last : span), null);

/** Places count code points, as spans do. A change is `{start, end, text}`. */
export class Places {
  #letters;
  #steps;
  #written;

  constructor(text, steps) {
    [this.#letters, this.#steps] = [Array.from(text), steps];
    this.#written = [...steps.keys()].filter((index) => lastSpan(steps[index]));
    this.#written.sort((one, other) => lastSpan(steps[one]).start - lastSpan(steps[other]).start);
  }

  slice(start, end) {
    return this.#letters.slice(Math.max(0, start), end).join("");
  }

  /** A step for the person has only a verb, and means all that follows it. */
  clause(index) {
    if (!this.#letters.length || !lastSpan(this.#steps[index])) return "";
    const { start, end } = this.own(index);
    return this.slice(start, end).replace(/<\/?\w[^<>]*>|[*`]/g, "");
  }

  own(index) {
    const [before, after] = this.#neighbours(index);
    const step = this.#steps[index];
    const earlier = before ? spansOf(before).map(({ start }) => start) : [];
    const spans = spansOf(step).filter((span) => !earlier.includes(span.start));
    const own = this.#withMarkup(spans.length ? spans : [lastSpan(step)]);
    if (step.kind !== "manual") return own;
    const later = after ? [...spansOf(after), after.condition].filter((span) => span?.start >= own.end) : [];
    const rest = this.slice(own.end, Math.min(own.end + NEAR, ...later.map(({ start }) => start)));
    return { ...own, end: own.end + size(rest.split(SENTENCE_END)[0].replace(JOINER, "")) };
  }

  /** Null where the words around it would then mean something else, as when a condition would pass to another step. */
  removal(index) {
    const step = this.#steps[index];
    if (step.condition || step.option || step.unless || step.repeats) return null;
    const own = this.own(index);
    const [before, after] = this.#neighbours(index).map((other) => other && this.own(this.#steps.indexOf(other)));
    const joins = (one, other) => one && other && one.end <= other.start && !SENTENCE_END.test(this.slice(one.end, other.start));
    const [, next] = this.#neighbours(index);
    if (joins(own, after) && next.condition) return null;
    const lendsVerb = joins(own, after) && step.target && step.verb?.start === own.start && next.verb?.start === own.start;
    if (lendsVerb) return { start: this.#withMarkup([step.target]).start, end: after.start, text: "" };
    if (joins(before, own)) return { start: before.end, end: own.end, text: "" };
    if (joins(own, after)) return { start: own.start, end: after.start, text: "" };
    const { start, end, alone } = this.#sentence(own);
    const line = this.#lineStart(start);
    if (alone) return { start: line, end: Math.min(end + 1, this.#letters.length), text: "" };
    return { start, end: end + (this.#letters[end] === " "), text: "" };
  }

  /** The new step is a sentence after this one's, and an item of its own in a list. */
  addition(index, words) {
    const { start, end, alone } = this.#sentence(this.own(index));
    const marker = this.slice(this.#lineStart(start), start);
    const isList = alone && (marker.trim() || this.#letters.includes("\n"));
    const stop = isList || /[.!?]/.test(this.#letters[end - 1]) ? "" : ".";
    return { start: end, end, text: `${stop}${isList ? `\n${marker}` : " "}${words}${/[.!?]$/.test(words) ? "" : "."}` };
  }

  #neighbours(index) {
    const place = this.#written.indexOf(index);
    return [-1, 1].map((side) => this.#steps[this.#written[place + side]]);
  }

  #withMarkup(spans) {
    const start = Math.min(...spans.map((span) => span.start));
    const end = Math.max(...spans.map((span) => span.end));
    const opening = this.slice(start - NEAR, start).match(OPENERS)?.[0].replace(/.*<(?:li|p)\b[^<>]*>/, "");
    const closing = this.slice(end, end + NEAR).match(CLOSERS)?.[0].split(SENTENCE_END)[0];
    return { start: start - size(opening), end: end + size(closing) };
  }

  /** `alone`: its line has nothing else but an item's marker. */
  #sentence(own) {
    const line = this.#lineStart(own.start);
    const lead = this.slice(line, own.start).replace(ITEM_MARKER, "");
    const opening = lead.split(/[.!?]\s+|<(?:li|p)\b[^<>]*>/).at(-1);
    const rest = this.slice(own.end);
    const stop = rest.match(SENTENCE_END);
    const end = own.end + size(stop ? rest.slice(0, stop.index + /[.!?]/.test(stop[0])) : rest);
    return { start: own.start - size(opening), end, alone: opening === lead && (this.#letters[end] ?? "\n") === "\n" };
  }

  #lineStart(place) {
    return place && this.#letters.lastIndexOf("\n", place - 1) + 1;
  }
}

export const size = (text = "") => Array.from(text).length;
