// The how-to being written, with its marks and options, and the unsent drafts that were put aside for it.

import { chooseDevice } from "./devices.js";
import { moved } from "./moving.js";
import { byId, renew } from "./page.js";

const STORED = "tapwise-drafts";
const MOST_SHELVED = 5;

let field = byId("instruction");
/** `masked` is the service's copy without what may be secret, with the marks on it. Nothing else of a text is stored. */
let draft = { text: "", marks: [], masked: null, edited: false };
let shelf = [];

export const currentText = () => field.value;
export const currentMarks = () => draft.marks;
export const lostAMark = () => Boolean(draft.unmarked);

export function currentOptions() {
  const [device, confirm] = ["device", "confirm"].map((id) => byId(id).value);
  return { device: device || null, confirm, screenshots: byId("screenshots").checked, guide: byId("guide").checked };
}

/** Leave to erase unasked is for one run. */
export const lasting = ({ device, confirm, screenshots = false, guide = false }) => ({ device, confirm: confirm === "all" ? "all" : "risky", screenshots, guide });

export function setMarks(marks) {
  Object.assign(draft, { marks, unmarked: false });
  if (draft.masked?.of === draft.text) draft.masked.marks = marks;
  store();
}

export function setMasked(text, masked) {
  if (text !== draft.text) return;
  draft.masked = { of: text, text: masked, marks: draft.marks };
  store();
}

/** A draft that the person has written is put aside, unless it was `sent`. */
export function replaceDraft({ text, marks = [], options = currentOptions() }, { sent = false } = {}) {
  if (draft.edited && draft.text.trim() && !sent) shelf = [...shelf, { ...draft, options: currentOptions() }].slice(-MOST_SHELVED);
  load({ text, marks, options, masked: null, edited: false });
}

/** As if it were typed, so that Ctrl+Z takes it back. Its places count code points. */
export function applyChange({ start, end, text }) {
  const [earlier, letters] = [draft, Array.from(field.value)];
  field.focus({ preventScroll: true });
  field.setSelectionRange(...[start, end].map((place) => letters.slice(0, place).join("").length));
  document.execCommand(text ? "insertText" : "delete", false, text);
  // Its input events had to guess the range.
  takeText(earlier, { range: { start, end } });
  store();
}

function takeText(earlier, edit) {
  const text = field.value;
  draft = { text, ...moved(earlier, text, edit), masked: text.trim() ? earlier.masked : null, edited: true };
}

export function restoreDrafts() {
  const stored = JSON.parse(sessionStorage.getItem(STORED)) ?? [];
  shelf = stored.map((one) => ({ ...one, masked: { of: one.text, text: one.text, marks: one.marks }, edited: true }));
  if (shelf.length) load(shelf.pop());
}

function load({ options, ...loaded }) {
  const { device, confirm, screenshots, guide } = lasting(options);
  draft = loaded;
  field = renew(field);
  field.value = draft.text;
  byId("confirm").value = confirm;
  byId("screenshots").checked = screenshots;
  byId("guide").checked = guide;
  if (device) chooseDevice(device);
  store();
  dispatchEvent(new Event("draft-loaded"));
}

function store() {
  const all = [...shelf, { ...draft, options: currentOptions() }];
  const safe = all.map(({ masked, options }) => ({ text: masked?.text ?? "", marks: masked?.marks ?? [], options: lasting(options) }));
  if (safe.some(({ text }) => text)) sessionStorage.setItem(STORED, JSON.stringify(safe));
  else sessionStorage.removeItem(STORED);
  byId("shelved").hidden = !shelf.length;
  byId("examples").hidden = Boolean(draft.text);
}

byId("how-to").addEventListener("input", ({ target, inputType }) => {
  if (target === field) takeText(draft, { bringsBack: inputType !== "insertText" });
  store();
}, true);

byId("unshelve").addEventListener("click", () => {
  const back = shelf.pop();
  if (draft.edited && draft.text.trim()) shelf.unshift({ ...draft, options: currentOptions() });
  load(back);
  field.focus();
});
