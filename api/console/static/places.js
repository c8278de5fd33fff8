// Where each step's words stand in its text, and the changes to that text which rewrite, remove or add a step.

const OPENERS = /(?:["“‘«*_`]|<\w[^<>]*>)+$/;
const CLOSERS = /^(?:["”’»*_`]|<\/\w+>)+/;
const SENTENCE_END = /[.!?](?=[\s<]|$)|\n|<\/(?:li|p)>/;
const ITEM_MARKER = /^[ \t]*(?:[-*+•]|\d+[.)])?[ \t]*/;
const JOINER = /[\s,;]*(?:\b(?:and|then|and then)\b)?[\s,;]*$/;
const TAG = /<\/?\w[^<>]*>/g;
/** Words beside a step that mean nothing without it. */
const FILLER = /\b(?:optional(?:ly)?|and|then|first|next|now|finally|please|the|app|button|icon|tab|field)\b/gi;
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
    return this.slice(start, end).replace(TAG, "").replace(/[*`]/g, "");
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

  /** The words to edit, which are its whole sentence less the full stop. `shared`: other steps or words are in it. */
  wording(index) {
    const own = this.own(index);
    const { start, end, steps } = this.#sentenceOf(index);
    const beside = `${this.slice(start, own.start)} ${this.slice(own.end, end)}`.replace(TAG, "").replace(FILLER, "");
    const hasStop = end > own.end && /[.!?]/.test(this.#letters[end - 1]);
    return { start, end: end - hasStop, hasStop, shared: steps.length > 1 || /[\p{L}\p{N}]/u.test(beside) };
  }

  /** Null where other words would go with it or mean something else, as when a condition would pass to another step. */
  removal(index) {
    const step = this.#steps[index];
    if (step.condition || step.option || step.unless || step.repeats || this.wording(index).shared) return null;
    const { start, end, alone } = this.#sentenceOf(index);
    if (alone) return { start: this.#lineStart(start), end: Math.min(end + 1, this.#letters.length), text: "" };
    return { start, end: end + (this.#letters[end] === " "), text: "" };
  }

  /** A step can be added only between sentences. */
  endsSentence(index) {
    return Math.max(...this.#sentenceOf(index).steps) === index;
  }

  /** The new step is a sentence after this one's, and an item of its own in a list. */
  addition(index, words) {
    const { start, end, alone } = this.#sentenceOf(index);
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

  /** With the indexes of its `steps`. A full stop inside another step's words, as in "Dr. Smith", does not end it. */
  #sentenceOf(index) {
    const steps = [index];
    let whole = this.own(index);
    for (const side of [-1, 1]) {
      for (let place = this.#written.indexOf(index) + side; place in this.#written; place += side) {
        const [other, { start, end }] = [this.own(this.#written[place]), this.#sentence(whole)];
        if (other.end <= start || other.start >= end) break;
        steps.push(this.#written[place]);
        whole = { start: Math.min(whole.start, other.start), end: Math.max(whole.end, other.end) };
      }
    }
    return { ...this.#sentence(whole), steps };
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

/** Each as `{start, end, words}`, without the spaces around it. A full stop counts as one of its own. */
export function sentencesOf(text) {
  let place = 0;
  return text.split(new RegExp(`(${SENTENCE_END.source})`)).map((part) => {
    const [start, words] = [place + size(part) - size(part.trimStart()), part.trim()];
    place += size(part);
    return { start, end: start + size(words), words };
  });
}

export const size = (text = "") => Array.from(text).length;
