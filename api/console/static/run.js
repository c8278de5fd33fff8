// The open run: reading it, following it while it lasts, cancelling and deleting it.

import { compose } from "./composer.js";
import { forgetRun, listRun } from "./history.js";
import { byId, capital, counted, dayOf, duration, speak, warn, write } from "./page.js";
import { showQuestion } from "./question.js";
import { Offline, call, follow, hasEnded, persist, report } from "./service.js";
import { Timeline } from "./timeline.js";
import { showFrame } from "./viewer.js";

const MOST_SPOKEN_AT_ONCE = 4;

let run;
let timeline;

export async function openRun(id, screen, signal) {
  const read = () => persist(() => call(`runs/${id}`, { signal }));
  const first = await read();
  const live = !hasEnded(first.status);
  showFrame(null);
  showQuestion(id, null);
  byId("run").hidden = false;
  // Events are told from the start, so a run under way is built up from nothing.
  const steps = first.steps.map((step) => ({ ...step, status: "pending" }));
  const record = live ? { ...first, steps, actions: [], departures: [], question: null } : first;
  build(record, screen ?? (first.status === "succeeded" ? 0 : null));
  byId("run-title").focus({ preventScroll: true });
  if (!live) return;

  for await (const events of follow(id, signal)) {
    // A value may prove secret only as it is typed. The service has then masked it in the text too.
    // One that was held back and has proved plain is in the text again by the next question.
    if (events.some(({ action, question }) => question || (action?.op === "TEXT" && action.text?.includes("•")))) {
      const { instruction, title, steps, passed_over } = await read();
      // A goal's own step may have given way to the steps of a how-to, which are more.
      const kept = steps.map((step, index) => ({ ...step, status: run.steps[index]?.status ?? "pending", reason: run.steps[index]?.reason }));
      if (instruction !== run.instruction || title !== run.title) build({ ...run, instruction, title, passed_over, steps: kept }, timeline.pinned);
    }
    signal.throwIfAborted();
    events.forEach(apply);
    events.filter(worthSpeaking).slice(-MOST_SPOKEN_AT_ONCE).forEach(({ message }) => speak(message));
    if (!hasEnded(run.status)) show(events.at(-1).message);
  }
  build(await read(), timeline.pinned);
  speak(`Run ${run.status}. ${byId("run-message").textContent}`);
}

/** A question is read out as it takes the focus, and the ending once it is known in full. */
const worthSpeaking = ({ type, status, step_status }) => type !== "question" && step_status !== "done" && !hasEnded(status);

function build(record, pinned) {
  const stepping = byId("timeline").contains(document.activeElement);
  run = record;
  timeline = new Timeline(run, pinned);
  show(hasEnded(run.status) ? ending() : "Waiting for the phone to be free.");
  if (stepping) byId("timeline").querySelector(":checked")?.focus();
}

function apply({ type, status, step, step_status, message, action, question }) {
  Object.assign(run, { status, question });
  if (question?.code === "how_to") {
    // The step that ran before this question was the goal's own.
    run.steps[0].status = "pending";
    timeline.setStep(0, "pending", null);
  } else if (type === "step") {
    Object.assign(run.steps[step], { status: step_status, reason: step_status === "skipped" ? message : null });
    timeline.setStep(step, step_status, run.steps[step].reason);
  } else if (type === "departure") {
    run.departures.push({ step, message });
    timeline.note(step, message);
  } else if (type === "action") {
    run.actions.push(action);
    timeline.add(action);
  }
}

function ending() {
  const { error, steps } = run;
  if (error) return error.step === null ? error.message : `Step ${error.step + 1}: ${error.message}`;
  const skipped = steps.filter((step) => step.status === "skipped").length;
  return `${counted(steps.length - skipped, "step")} done${skipped ? `, ${skipped} skipped` : ""}.`;
}

function show(message) {
  const ended = hasEnded(run.status);
  const took = run.ended_at ? [duration((new Date(run.ended_at) - new Date(run.created_at)) / 1000)] : [];
  document.title = `${capital(run.status)} · tapwise`;
  byId("run").dataset.status = run.status;
  write(byId("run-status"), capital(run.status));
  const careful = run.confirm === "all" ? ["Asks before every step"] : [];
  write(byId("run-facts"), [run.device, dayOf(run.created_at), ...took, ...careful].join(" · "));
  byId("run-unasked").hidden = run.confirm !== "none";
  write(byId("run-message"), message);
  byId("run-message").hidden = Boolean(run.question);
  if (ended && document.activeElement === byId("cancel")) byId("run-title").focus();
  byId("cancel").hidden = ended;
  byId("delete").hidden = !ended;
  byId("reuse").hidden = !ended || !run.instruction;
  timeline.refresh();
  showQuestion(run.id, run.question);
  listRun(run);
}

function onPress(id, failure, command) {
  byId(id).addEventListener("click", () => {
    warn();
    command(run.id).catch((error) => (error instanceof Offline ? warn(failure) : report(error)));
  });
}

onPress("cancel", "The run may not have been cancelled. Press Cancel again.", (id) => {
  speak("Cancelling.");
  return call(`runs/${id}/cancel`, { method: "POST" });
});

onPress("delete", "The run may not have been deleted.", async (id) => {
  if (!confirm("Delete this run and its screens?")) return;
  await call(`runs/${id}`, { method: "DELETE", read: (reply) => reply.text() });
  forgetRun(id);
  speak("The run is deleted.");
  location.hash = "/";
});

byId("reuse").addEventListener("click", () => {
  compose(run.instruction);
  location.hash = "/";
});
