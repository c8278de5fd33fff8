// A box for each ${NAME} of a text. What is written in them is sent, and never stored.

import { make } from "./page.js";

const NAME = /\$\{([A-Za-z_]\w*)\}/g;
const MAY_BE_SECRET = /pass|pwd|pin|secret|token|key|code|otp|card|cv[cv]/i;

/** Those that the person must give: not the `known` ones, nor those that an earlier step reads off the screen. */
export function namesIn(steps, known = []) {
  const [names, seen] = [[], new Set(known.map((name) => name.toLowerCase()))];
  for (const { kind, target, argument, context, unless, condition, repeats = [] } of steps) {
    const said = [target, argument, context, unless, condition, ...repeats].map((span) => span?.text).join(" ");
    for (const [, name] of said.matchAll(NAME)) {
      if (!seen.has(name.toLowerCase())) names.push(name);
      seen.add(name.toLowerCase());
    }
    if (kind === "save") seen.add(argument?.text.toLowerCase());
  }
  return names;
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
