// Correcting the reading in place: a small form under a step, or under words that were passed over.

import { applyChange } from "./draft.js";
import { make } from "./page.js";

let form = null;

export function closeEditor() {
  form?.remove();
  form = null;
}

/** `leaving` is `{label, toggle}`. `changed` is called once the text is another. */
export function editStep(row, index, places, leaving, changed) {
  const own = places.own(index);
  const removal = places.removal(index);
  const change = (made) => {
    applyChange(made);
    changed();
  };
  const add = () => open(row, `New step after step ${index + 1}`, "", (text) => text && change(places.addition(index, text)));
  const save = (text) => (text ? change({ ...own, text }) : removal && change(removal));
  const others = [removal && button("Remove", () => change(removal)), button(leaving.label, leaving.toggle), button("Add a step after", add)];
  open(row, `Words of step ${index + 1}`, places.slice(own.start, own.end), save, ...others);
}

export function editClause(row, { start, end }, places, changed) {
  open(row, "Write it as a step, such as “Tap Display.”", places.slice(start, end), (text) => {
    applyChange({ start, end, text });
    changed();
  });
}

const button = (label, onclick) => make("button", { type: "button", onclick }, label);

function open(row, label, value, save, ...buttons) {
  closeEditor();
  const field = make("input", { value, autocomplete: "off", spellcheck: false, dir: "auto" });
  const close = () => {
    closeEditor();
    row.querySelector("button").focus();
  };
  const onsubmit = (event) => {
    event.preventDefault();
    if (field.value === value) close();
    else save(field.value.trim());
  };
  const onkeydown = ({ key }) => {
    if (key === "Escape") close();
  };
  const choices = make("div", { className: "row" }, make("button", { className: "primary" }, "Save"), ...buttons, button("Close", close));
  form = make("form", { className: "editor", onsubmit, onkeydown }, make("label", {}, label, field), choices);
  row.append(form);
  field.focus();
  form.scrollIntoView({ block: "nearest" });
}
