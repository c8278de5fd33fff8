// How the draft is read, shown as it is written: its steps, their marks, and what is passed over.

import { applyChange, currentMarks, currentText, lostAMark, setMarks, setMasked } from "./draft.js";
import { closeEditor, editClause, editStep } from "./editor.js";
import { sideEffects } from "./effects.js";
import { isOn, markOn, marked } from "./marks.js";
import { byId, counted, make, write } from "./page.js";
import { Places, lastSpan } from "./places.js";
import { Refusal, persist, report } from "./service.js";
import { readText } from "./starting.js";
import { listPassedOver, markText, stepRows } from "./steps.js";
import { Values, namesIn } from "./values.js";

const TYPING_PAUSE_MS = 300;
// A long text takes the model a while, so the sentences that are in view are marked first.
const LONG = 1500;
const OPENING = /^[^]{1,300}[.\n](?=\s)|^[^]{1,300}\n/;
const NO_PLAN = { steps: [], passed_over: [] };
const AS_GOAL = "If it is a goal, Run looks for a how-to and asks you first.";

export const values = new Values(byId("values"));

const list = byId("plan-steps");
let planned = { text: "", steps: [] };
let planning = false;
let timer;
/** The step to give the focus to, once the text that its editor changed has been read. */
let returnTo = null;
/** The last change made in place: the `text` that it gave, and how to `tell` what else it did. */
let lastChange = null;

export const stepsOf = async (text) => (planned.text === text ? planned : await readText(text)).steps;

export function readSoon() {
  // Its places are those of the text as it was.
  closeEditor();
  clearTimeout(timer);
  timer = setTimeout(readNow, TYPING_PAUSE_MS);
}

/** One text is read at a time, since the service would finish reading one that was given up. */
export async function readNow(pasted = false) {
  clearTimeout(timer);
  if (!currentText().trim()) return show("", NO_PLAN, "");
  if (planning) return;
  planning = true;
  for (let text; text !== currentText() && currentText().trim(); pasted = false) {
    text = currentText();
    const opening = pasted && text.length > LONG && text.match(OPENING)?.[0];
    if (opening) await read(text, opening);
    await read(text, text);
  }
  planning = false;
}

async function read(text, part) {
  try {
    const reply = await persist(() => (text === currentText() ? readText(part, part === text) : {}));
    if (text !== currentText()) return;
    if (part !== text) return show(text, reply, "Reading the rest…", false);
    setMasked(text, reply.masked);
    show(text, reply, summaryOf(text, reply));
  } catch (error) {
    if (error instanceof Refusal && text === currentText()) show("", NO_PLAN, error.message);
    else report(error);
  }
}

function summaryOf(text, { steps, passed_over }) {
  const mayBeGoal = !text.trim().includes("\n") && steps.every(({ kind, unsure }) => kind === "manual" || unsure);
  if (steps.length) return counted(steps.length, "step") + (passed_over.length ? `, ${passed_over.length} passed over` : "") + (mayBeGoal ? `. ${AS_GOAL}` : "");
  if (passed_over.some(({ role }) => role === "other_language")) return "Only English is read. A bare path of labels works in any language.";
  return `No steps found. Write what to do, as in “Tap Display.” ${AS_GOAL}`;
}

function show(text, { steps, passed_over }, summary, whole = true) {
  closeEditor();
  planned = { text: whole ? text : null, steps };
  const controls = (step, index) => (whole && lastSpan(step) ? [step.when === "if_wanted" && includeTick(index), editButton(`step ${index + 1}`)] : []);
  markText(byId("plan-text"), text, steps);
  list.replaceChildren(...stepRows(text, steps, controls));
  list.hidden = !steps.length;
  listPassedOver(byId("plan-passed"), passed_over, (clause) => whole && clauseButton(clause));
  byId("plan-empty").hidden = Boolean(summary);
  write(byId("plan-count"), summary);
  if (!whole) return;
  const effects = lastChange?.text === text ? lastChange.tell(planned) : "";
  write(byId("plan-effects"), effects);
  byId("plan-effects").hidden = !effects;
  showMarks();
  if (returnTo !== null && document.activeElement === byId("plan-title")) focusStep(Math.min(returnTo, steps.length - 1));
  returnTo = null;
}

const editButton = (name, onclick = null) => make("button", { className: "slight", ariaLabel: `Edit ${name}`, onclick }, "Edit");
const focusStep = (index) => list.children[index]?.querySelector("button")?.focus();
const isFresh = () => planned.text === currentText();
const places = () => new Places(planned.text, planned.steps);

function includeTick(index) {
  const box = make("input", { type: "checkbox", ariaLabel: `Include step ${index + 1}`, onchange: () => setMark(index, "include", box.checked) });
  return make("label", { className: "tick" }, box, "Include");
}

function clauseButton(clause) {
  return editButton(`“${clause.text}”`, ({ target }) => isFresh() && editClause(target.parentElement, clause, places(), (made) => change(made, 0)));
}

const isStray = (mark) => mark.kind === "leave_out" && !planned.steps.some((step) => isOn(mark, step));

function showMarks() {
  const [included, leftOut] = ["include", "leave_out"].map((kind) => marked(currentMarks(), kind, planned.steps));
  byId("plan-unmarked").hidden = !planned.steps.length || !(lostAMark() || currentMarks().some(isStray));
  values.show(namesIn(planned.steps.filter((_, index) => !leftOut.includes(index))));
  for (const [index, row] of [...list.children].entries()) {
    for (const box of row.querySelectorAll("[type=checkbox]")) box.checked = included.includes(index);
    if (row.classList.toggle("left-out", leftOut.includes(index))) row.querySelector(".note") ?? row.append(make("p", { className: "note" }, "Left out: it will not be done."));
    else row.querySelector(".note")?.remove();
  }
}

function setMark(index, kind, wanted) {
  const step = planned.steps[index];
  // A mark that covers several steps must stay on the others.
  const others = ["include", "leave_out"].flatMap((one) => marked(currentMarks(), one, planned.steps).filter((place) => place !== index).map((place) => markOn(planned.steps[place], one)));
  if (isFresh()) setMarks([...others, ...(wanted ? [markOn(step, kind)] : [])]);
  showMarks();
}

function change(made, place, meant) {
  const before = planned;
  applyChange(made);
  lastChange = { text: currentText(), tell: (after) => sideEffects(before, after, made, meant) };
  returnTo = place;
  byId("plan-title").focus({ preventScroll: true });
  readNow();
}

function edit(index) {
  if (!isFresh() || !lastSpan(planned.steps[index])) return;
  const row = list.children[index];
  const leftOut = row.classList.contains("left-out");
  const toggle = () => {
    closeEditor();
    setMark(index, "leave_out", !leftOut);
    focusStep(index);
  };
  editStep(row, index, places(), { label: leftOut ? "Do it after all" : "Leave out", toggle }, (made, meant) => change(made, index, meant));
}

list.addEventListener("click", ({ target }) => {
  const row = !target.closest(".tick") && target.closest(".step")?.parentElement;
  if (row) edit([...list.children].indexOf(row));
});

byId("plan-text").addEventListener("click", ({ target }) => target.dataset.of && edit(Number(target.dataset.of)));
