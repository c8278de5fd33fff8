// The open run: reading it, and following it while it lasts.

import { linkTo } from "./address.js";
import { showCommands } from "./commands.js";
import { listRun } from "./history.js";
import { hideMend, offerMend } from "./mend.js";
import { byId, capital, counted, dayOf, duration, make, speak, warn, write } from "./page.js";
import { showQuestion } from "./question.js";
import { explainWait } from "./queue.js";
import { Offline, call, follow, hasEnded, persist, report } from "./service.js";
import { Timeline } from "./timeline.js";
import { showFrame } from "./viewer.js";
import { plainly } from "./words.js";

const MOST_SPOKEN_AT_ONCE = 4;
const WAYS = { retry: "trying it again", pick: "with the object that you picked", skip: "which you skipped", done: "which you did yourself" };

let run;
let timeline;

export async function openRun(id, screen, signal) {
  const readOnce = () => call(`runs/${id}`, { signal });
  const first = await persist(readOnce);
  const live = !hasEnded(first.status);
  showFrame(null);
  showQuestion({ id, question: null });
  hideMend();
  byId("run").hidden = false;
  // Events are told from the start, so a run under way is built up from nothing. Some skips are settled before any event.
  const steps = first.steps.map((step) => (step.status === "skipped" ? step : { ...step, status: "pending" }));
  const record = live ? { ...first, steps, actions: [], departures: [], question: null } : first;
  build(record, screen === null ? (first.status === "succeeded" ? 0 : null) : Number.isNaN(screen) ? null : screen);
  byId("run-title").focus({ preventScroll: true });
  if (Number.isNaN(screen) || (!live && screen !== null && screen >= timeline.count)) {
    warn("The address names no screen of this run, so its last is shown.");
    timeline.pin();
  }
  if (live) await watch(readOnce, signal);
  await offerMend(run, signal);
}

async function watch(readOnce, signal) {
  explainWait(run, () => run.status === "queued", signal).catch(report);
  let last;
  for await (const events of follow(run.id, signal)) {
    // A value may prove secret only as it is typed. The service has then masked it in the text too.
    // One that was held back and has proved plain is in the text again by the next question.
    if (events.some(({ action, question }) => question || (action?.op === "TEXT" && action.text?.includes("•")))) {
      const { instruction, title, steps, passed_over } = await persist(readOnce);
      // A goal's own step may have given way to the steps of a how-to, which are more.
      const kept = steps.map((step, index) => ({ ...step, status: run.steps[index]?.status ?? "pending", reason: run.steps[index]?.reason }));
      if (instruction !== run.instruction || title !== run.title) build({ ...run, instruction, title, passed_over, steps: kept }, timeline.pinned);
    }
    signal.throwIfAborted();
    events.forEach(apply);
    events.filter(worthSpeaking).slice(-MOST_SPOKEN_AT_ONCE).forEach(({ message }) => speak(message));
    last = events.at(-1);
    if (!hasEnded(run.status)) show(last.message);
  }
  // A service that is stopping tells the run's end, and is then gone.
  const whole = await readOnce().catch((error) => (error instanceof Offline ? null : Promise.reject(error)));
  if (whole || hasEnded(run.status)) end(whole ?? endedBy(last));
  if (!whole) build(await persist(readOnce), timeline.pinned);
}

function end(record) {
  build(record, timeline.pinned);
  timeline.pin();
  speak(`Run ${run.status}. ${byId("run-message").textContent}`);
}

function endedBy({ status, step, message }) {
  const steps = run.steps.map((one) => (one.status === "running" ? { ...one, status: "failed" } : one));
  return { ...run, steps, error: status === "succeeded" ? null : { step, message } };
}

/** A question is read out as it takes the focus, and the ending once it is known in full. */
const worthSpeaking = ({ type, status, step_status }) => type !== "question" && step_status !== "done" && !hasEnded(status);

function build(record, pinned) {
  const stepping = byId("timeline").contains(document.activeElement);
  run = record;
  timeline = new Timeline(run, pinned);
  showLinks(run);
  showOutputs(run.outputs);
  show(hasEnded(run.status) ? ending() : run.status === "queued" ? "Waiting for the phone to be free." : "Starting.");
  if (stepping) byId("timeline").querySelector(":checked")?.focus();
}

function apply({ type, status, step, step_status, message, action, question }) {
  Object.assign(run, { status, question });
  if (question?.code === "how_to") {
    // The step that ran before this question was the goal's own.
    run.steps[0].status = "pending";
    timeline.setStep(0, run.steps[0]);
  } else if (type === "step") {
    Object.assign(run.steps[step], { status: step_status, reason: step_status === "skipped" ? message : null });
    timeline.setStep(step, run.steps[step]);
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
  if (error?.code === "nothing_done" || error?.step === null) return plainly(error.code, error.message);
  if (error) return `Step ${error.step + 1}: ${plainly(error.code, error.message)}`;
  const earlier = steps.filter((step) => step.reason_code === "done_earlier").length;
  const skipped = steps.filter((step) => step.status === "skipped").length - earlier;
  const parts = [`${counted(steps.length - skipped - earlier, "step")} done`, earlier && `${earlier} done earlier`, skipped && `${skipped} skipped`];
  return `${parts.filter(Boolean).join(", ")}.`;
}

function show(message) {
  const took = run.ended_at && duration((new Date(run.ended_at) - new Date(run.created_at)) / 1000);
  const facts = [run.device, dayOf(run.created_at), took, run.confirm === "all" && "Asks before every step", run.guide && "Only guides you"];
  document.title = `${capital(run.status)} · tapwise`;
  byId("run").dataset.status = run.status;
  write(byId("run-status"), capital(run.status));
  write(byId("run-facts"), facts.filter(Boolean).join(" · "));
  byId("run-unasked").hidden = run.confirm !== "none";
  write(byId("run-message"), message);
  byId("run-message").hidden = Boolean(run.question);
  showCommands(run);
  timeline.refresh();
  showQuestion(run);
  listRun(run);
}

function showLinks({ mends, mended_by }) {
  const link = (id, words) => make("a", { href: linkTo(id) }, words);
  byId("run-earlier").hidden = !mends;
  byId("run-later").hidden = !mended_by;
  if (mends) byId("run-earlier").replaceChildren("This goes on from ", link(mends.run, "an earlier run"), ` at step ${mends.step + 1}, ${WAYS[mends.way]}.`);
  if (mended_by) byId("run-later").replaceChildren(link(mended_by, "A later run"), " went on from here.");
}

function showOutputs(outputs) {
  const rows = Object.entries(outputs).flatMap(([name, value]) => [make("dt", {}, name), make("dd", { dir: "auto" }, value)]);
  byId("outputs").lastChild.replaceChildren(...rows);
  byId("outputs").hidden = !rows.length;
}
