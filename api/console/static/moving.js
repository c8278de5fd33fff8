// Where the marks are after an edit. In doubt a tick is dropped, and a left-out step stays so or is told of.

import { sentencesOf } from "./places.js";

/**
 * `gone` has the sentences of left-out steps that edits took away, and `unmarked` says that one may now be done.
 * `range` is what was replaced, where that is known. `bringsBack`: the edit may restore earlier words, as an undo does.
 */
export function moved({ text, marks, gone = [], unmarked = false }, newText, { range, bringsBack }) {
  if (!marks.length && !gone.length) return { marks, gone, unmarked };
  const edit = new Edit(text, newText, range);
  const followed = marks.map((mark) => edit.follow(mark));
  const leftOut = marks.map((mark, index) => ({ mark, now: followed[index] })).filter(({ mark }) => mark.kind === "leave_out");
  const lost = leftOut.filter(({ now }) => !now.length);
  const taken = range ? leftOut.filter(({ mark }) => edit.overlaps(mark)) : lost;
  const back = gone.map((one) => (bringsBack ? edit.broughtBack(one) : []));
  return {
    marks: [...followed, ...back].flat(),
    gone: [...gone.filter((_, index) => !back[index].length), ...taken.map(({ mark }) => edit.inSentence(mark))],
    unmarked: (!range && lost.length > 0) || (unmarked && !back.flat().length),
  };
}

class Edit {
  #before;
  #after;
  #sentences;
  #known;
  #isNewSentence;
  #growth;
  #from;
  #to;

  /** Where words repeat, several edits give the same text. `#from` and `#to` take in them all. */
  constructor(oldText, newText, range) {
    [this.#before, this.#after] = [oldText, newText].map((text) => Array.from(text));
    this.#sentences = { before: sentencesOf(oldText), after: sentencesOf(newText) };
    this.#known = Boolean(range);
    this.#isNewSentence = this.#known && range.start === range.end;
    this.#growth = this.#after.length - this.#before.length;
    const { start, end } = range ?? { start: 0, end: this.#before.length };
    const [before, after] = [this.#before.slice(start, end), this.#after.slice(start, end + this.#growth)];
    const most = Math.min(before.length, after.length);
    let [head, tail] = [0, 0];
    while (head < most && before[head] === after[head]) head++;
    while (tail < most && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
    this.#from = start + Math.min(head, most - tail);
    this.#to = end - Math.min(tail, most - head);
  }

  overlaps({ start, end }) {
    return start < this.#to && this.#from < end;
  }

  follow(mark) {
    const { kind, start, end } = mark;
    const [from, to, growth] = [this.#from, this.#to, this.#growth];
    const shifted = end <= from ? mark : { kind, start: start + growth, end: end + growth };
    if (end < from || start > to) return [shifted];
    const same = this.#known ? [] : this.#inSameSentence(mark);
    if (same.length) return same;
    if (kind === "include") return this.#isNewSentence && !this.overlaps(mark) ? [shifted] : [];
    if (!this.overlaps(mark)) return [shifted];
    const stretched = { kind, start: Math.min(start, from), end: Math.max(end, to) + growth };
    const isWithin = start <= from && to <= end && to - from < end - start;
    return (this.#known || isWithin) && stretched.start < stretched.end ? [stretched] : [];
  }

  /** The mark with the words of its sentence, and with its places counted from there. */
  inSentence({ kind, start, end }) {
    const sentence = this.#sentences.before.findLast((one) => one.start <= start) ?? this.#sentences.before[0];
    return { kind, words: sentence.words, start: start - sentence.start, end: end - sentence.start, at: sentence.start };
  }

  broughtBack(one) {
    const [earlier, copies] = [this.#copies("before", one), this.#copies("after", one)];
    const isNear = ({ start, end }) => start <= this.#to + this.#growth && this.#from <= end;
    return copies.length > earlier.length ? copies.filter(isNear).map((copy) => placed(one, copy)) : [];
  }

  #inSameSentence(mark) {
    const one = this.inSentence(mark);
    const [earlier, copies] = [this.#copies("before", one), this.#copies("after", one)];
    if (copies.length < earlier.length || (mark.kind === "include" && copies.length > 1)) return [];
    const meant = copies.length > earlier.length ? copies : [copies[earlier.findIndex(({ start }) => start === one.at)]];
    // A label such as "Dr. Smith" reaches past what looks like its sentence's end.
    const said = (letters, { start, end }) => letters.slice(start, end).join("");
    return meant.map((copy) => placed(one, copy)).filter((now) => said(this.#after, now) === said(this.#before, mark));
  }

  #copies(when, { words }) {
    return this.#sentences[when].filter((one) => one.words === words);
  }
}

const placed = ({ kind, start, end }, sentence) => ({ kind, start: sentence.start + start, end: sentence.start + end });
