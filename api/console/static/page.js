// Makes elements, and tells the person things. Text only ever enters the page as text.

const LINES_KEPT = 30;

export const byId = (id) => document.getElementById(id);

export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter(Boolean));
  return element;
}

/** Writing the same words again would make a screen reader repeat them. */
export function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** Empties a field for good. Setting its value would leave the old text to the browser's undo and redo. */
export function renew(field) {
  const fresh = field.cloneNode();
  const focused = document.activeElement === field;
  fresh.value = "";
  field.replaceWith(fresh);
  if (focused) fresh.focus({ preventScroll: true });
  return fresh;
}

export function speak(sentence) {
  const log = byId("spoken");
  log.append(make("p", {}, sentence));
  if (log.childElementCount > LINES_KEPT) log.firstChild.remove();
}

export function warn(sentence = "") {
  Object.assign(byId("refusal"), { textContent: sentence, hidden: !sentence });
}

/** Takes a notice back, unless another has taken its place. */
export function unwarn(sentence) {
  if (byId("refusal").textContent === sentence) warn();
}

/** The second click of a double click may land on a button that has only just appeared. */
export const isDeliberate = (event) => event.detail < 2;

/** Scrolls the box alone, so that a run in progress never moves the page. */
export function reveal(element, box) {
  const [inner, outer] = [element, box].map((one) => one.getBoundingClientRect());
  if (inner.top < outer.top || inner.bottom > outer.bottom) box.scrollTop += inner.top - outer.top - Math.max(0, outer.height - inner.height) / 2;
}

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
export const duration = (seconds) => (seconds < 1 ? `${Math.round(seconds * 1000)} ms` : `${seconds.toFixed(1)} s`);

const DAY = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" });
const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: "medium" });
export const dayOf = (moment) => DAY.format(new Date(moment));
export const clockOf = (moment) => CLOCK.format(new Date(moment));
