// A box for each ${NAME} of a text. What is written in them is sent, and never stored.

import { make } from "./page.js";

const NAME = /\$\{([A-Za-z_]\w*)\}/g;
const MAY_BE_SECRET = /pass|pwd|pin|secret|token|key|code|otp|card|cv[cv]/i;

/** Those that the person must give: not the ones that a step reads off the screen. */
export function namesIn(text, steps, known = []) {
  const saved = steps.filter(({ kind }) => kind === "save").map(({ argument }) => argument?.text.replace(NAME, "$1"));
  const names = new Set([...text.matchAll(NAME)].map(([, name]) => name));
  return [...names].filter((name) => !saved.includes(name) && !known.includes(name));
}

export class Values {
  #box;
  #rows = new Map();

  constructor(box) {
    this.#box = box;
  }

  /** The boxes of names that stay keep what they hold. */
  show(names) {
    for (const [name, { row }] of this.#rows) {
      if (names.includes(name)) continue;
      row.remove();
      this.#rows.delete(name);
    }
    for (const name of names) if (!this.#rows.has(name)) this.#add(name);
    this.#box.hidden = !names.length;
  }

  read() {
    const filled = [...this.#rows].filter(([, { field }]) => field.value);
    const ofType = (type) => Object.fromEntries(filled.filter(([, { field }]) => field.type === type).map(([name, { field }]) => [name, field.value]));
    return { inputs: ofType("text"), secrets: ofType("password") };
  }

  #add(name) {
    const secret = MAY_BE_SECRET.test(name);
    const field = make("input", { type: secret ? "password" : "text", autocomplete: "off", spellcheck: false, dir: "auto" });
    const onchange = () => (field.type = tick.checked ? "password" : "text");
    const tick = make("input", { type: "checkbox", checked: secret, ariaLabel: `Secret: ${name}`, onchange });
    const row = make("div", { className: "row" }, make("label", { className: "name" }, name, field), make("label", { className: "tick" }, tick, "Secret"));
    this.#rows.set(name, { row, field });
    this.#box.append(row);
  }
}
