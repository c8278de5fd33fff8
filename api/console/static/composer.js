// The form for a new how-to: its steps as it is written, and starting its run.

import { byId, counted, make, renew, warn, write } from "./page.js";
import { Offline, Refusal, call, persist, report } from "./service.js";
import { listPassedOver, markText, stepRow } from "./steps.js";

const TYPING_PAUSE_MS = 300;
// A long text takes the model a while, so the sentences that are in view are marked first.
const LONG = 1500;
const OPENING = /^[^]{1,300}[.\n](?=\s)|^[^]{1,300}\n/;
const MASKED = /^•+$/;
const NO_PLAN = { steps: [], passed_over: [] };

const form = byId("how-to");
let field = byId("instruction");
let planned = { text: "", steps: [] };
let planning = false;
let timer;
let starting = false;
let unanswered = null;

export function compose(text) {
  field = renew(field);
  field.value = text;
  // Leave to erase unasked is for one how-to.
  if (byId("confirm").value === "none") byId("confirm").value = "risky";
  plan(true);
}

export function listDevices(devices) {
  const menu = byId("device");
  const known = new Map([...menu.options].map((option) => [option.value, option]));
  for (const { id, run } of devices) {
    const option = known.get(id) ?? menu.appendChild(make("option", { value: id }));
    write(option, run ? `${id} (busy)` : id);
    known.delete(id);
  }
  // The chosen phone stays when it is unplugged, or Run would go to another that nobody chose.
  for (const gone of known.values()) {
    if (gone.selected) write(gone, `${gone.value} (not connected)`);
    else gone.remove();
  }
  byId("no-device").hidden = devices.length > 0;
}

/** One text is read at a time, since the service would finish reading one that was given up. */
async function plan(pasted = false) {
  clearTimeout(timer);
  if (!field.value.trim()) return showPlan("", NO_PLAN, "");
  if (planning) return;
  planning = true;
  for (let text; text !== field.value && field.value.trim(); pasted = false) {
    text = field.value;
    const opening = pasted && text.length > LONG && text.match(OPENING)?.[0];
    if (opening) await read(text, opening);
    await read(text, text);
  }
  planning = false;
}

async function read(text, part) {
  try {
    const reply = await persist(() => (text === field.value ? call("plan", { json: { instruction: part } }) : {}));
    if (text !== field.value) return;
    if (part !== text) return showPlan(text, reply, "Reading the rest…", false);
    showPlan(text, reply, summaryOf(reply));
  } catch (error) {
    if (error instanceof Refusal && text === field.value) showPlan("", NO_PLAN, error.message);
    else report(error);
  }
}

function summaryOf({ steps, passed_over }) {
  if (steps.length) return counted(steps.length, "step") + (passed_over.length ? `, ${passed_over.length} passed over` : "");
  if (passed_over.some(({ role }) => role === "other_language")) return "Only English is read. A bare path of labels works in any language.";
  return "No steps found. Write what to do, as in “Tap Display.” A goal is looked up when you run it.";
}

function showPlan(text, { steps, passed_over }, summary, whole = true) {
  planned = { text: whole ? text : null, steps };
  markText(byId("plan-text"), text, steps);
  const wish = (index) => {
    const box = make("input", { type: "checkbox", value: index, ariaLabel: `Include step ${index + 1}` });
    return make("label", { className: "tick" }, box, "Include");
  };
  byId("plan-steps").replaceChildren(...steps.map((step, index) => stepRow(step, index, whole && step.when === "if_wanted" && wish(index))));
  byId("plan-steps").hidden = !steps.length;
  listPassedOver(byId("plan-passed"), passed_over);
  byId("plan-empty").hidden = Boolean(summary);
  write(byId("plan-count"), summary);
}

async function start() {
  const instruction = field.value;
  const fresh = planned.text === instruction;
  const { steps } = fresh ? planned : await call("plan", { json: { instruction } });
  if (steps.some((step) => step.kind === "type" && MASKED.test(step.argument?.text))) {
    throw new Refusal("The dots stand for a secret that was not kept. Write it again, or write “your password” to be asked.");
  }
  const wanted = fresh ? [...byId("plan-steps").querySelectorAll(":checked")] : [];
  const json = {
    instruction,
    device: byId("device").value || null,
    confirm: byId("confirm").value,
    screenshots: byId("screenshots").checked,
    inputs: Object.fromEntries(wanted.map((box) => [box.value, "yes"])),
    wait: false,
  };
  // If the reply was lost, the run may have begun. The same key keeps a second press from doing it twice.
  const request = JSON.stringify(json);
  const key = unanswered?.request === request ? unanswered.key : crypto.getRandomValues(new Uint32Array(4)).join("-");
  unanswered = { request, key };
  const run = await call("execute", { json, headers: { "Idempotency-Key": key } });
  unanswered = null;
  compose(""); // The text may hold a secret, which the run's own copy masks.
  location.hash = `/runs/${run.id}`;
}

form.addEventListener("input", (event) => {
  if (event.target !== field) return;
  clearTimeout(timer);
  if (event.inputType === "insertFromPaste") plan(true);
  else timer = setTimeout(plan, TYPING_PAUSE_MS);
});

form.addEventListener("keydown", (event) => {
  if (event.target === field && event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
});

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (starting) return;
  starting = true;
  warn();
  try {
    await start();
  } catch (error) {
    if (error instanceof Offline) warn("No reply came. Press Run again: the same text will not be run twice.");
    else report(error);
  } finally {
    starting = false;
  }
});
