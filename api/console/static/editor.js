// Correcting the reading in place: a small form under a step, or under words that were passed over.

import { make } from "./page.js";

let form = null;

export function closeEditor() {
  form?.remove();
  form = null;
}

/** `leaving` is `{label, toggle}`. `change` makes a change to the text, and is told which step it is meant for. */
export function editStep(row, index, places, leaving, change) {
  const { start, end, hasStop, shared } = places.wording(index);
  const removal = places.removal(index);
  const add = () => open(row, `New step after step ${index + 1}`, "", (text) => text && change(places.addition(index, text)));
  const remove = () => removal && change(removal, index);
  const save = (text) => (text ? change({ start, end: end + (hasStop && /[.!?]$/.test(text)), text }, index) : remove());
  const others = [removal && button("Remove", remove), button(leaving.label, leaving.toggle), places.endsSentence(index) && button("Add a step after", add)];
  const label = shared ? `Step ${index + 1} shares its sentence with other words, so this is the whole sentence` : `Words of step ${index + 1}`;
  open(row, label, places.slice(start, end), save, ...others);
}

export function editClause(row, { start, end }, places, change) {
  open(row, "Write it as a step, such as “Tap Display.”", places.slice(start, end), (text) => change({ start, end, text }));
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
