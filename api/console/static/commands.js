// What can be done with the open run as a whole: cancel it, run it again, edit its text, or delete it.

import { linkTo } from "./address.js";
import { lasting, replaceDraft } from "./draft.js";
import { forgetRun } from "./history.js";
import { marksOfRun } from "./marks.js";
import { byId, speak, unwarn, warn, write } from "./page.js";
import { Offline, call, command, hasEnded, persist, report } from "./service.js";
import { lacksSecret, readText, startRun } from "./starting.js";
import { namesIn } from "./values.js";

const CANCEL_MS = 4000;
const NOT_CANCELLED = "Cancel has not reached tapwise, so the run may be going on. Still trying.";

const cancelling = new Set();
let run;

/** Nothing takes the place of Cancel, so a second press on it does no harm. */
export function showCommands(shown) {
  run = shown;
  const ended = hasEnded(run.status);
  if (ended && document.activeElement === byId("cancel")) byId("run-title").focus();
  byId("cancel").hidden = ended;
  byId("cancel").ariaDisabled = cancelling.has(run.id);
  write(byId("cancel"), cancelling.has(run.id) ? "Cancelling…" : "Cancel");
  byId("afterwards").hidden = !ended;
  byId("again").hidden = byId("reuse").hidden = !run.instruction;
  if (ended && cancelling.delete(run.id)) unwarn(NOT_CANCELLED);
}

async function cancel({ id }) {
  if (cancelling.has(id)) return;
  cancelling.add(id);
  showCommands(run);
  speak("Cancelling.");
  const late = (error) => {
    if (error instanceof Offline && cancelling.has(id)) warn(NOT_CANCELLED);
    throw error;
  };
  try {
    await persist(() => call(`runs/${id}/cancel?wait=false`, { method: "POST", limit: CANCEL_MS, priority: "high" }).catch(late));
    unwarn(NOT_CANCELLED);
  } catch (error) {
    cancelling.delete(id);
    showCommands(run);
    report(error);
  }
}

function edit(past) {
  replaceDraft({ text: past.instruction, marks: marksOfRun(past), options: lasting(past) });
  location.hash = linkTo();
}

/** A text that needs a secret or a value goes to the form, as neither was kept. */
async function again(past) {
  const { steps } = await readText(past.instruction);
  if (lacksSecret(steps) || namesIn(steps).length) {
    addEventListener("hashchange", () => warn("Its secrets and values were not kept. Give them again, and press Run."), { once: true });
    return edit(past);
  }
  location.hash = linkTo((await startRun(past.instruction, steps, marksOfRun(past), lasting(past))).id);
}

async function remove({ id }) {
  if (!confirm("Delete this run and its screens?")) return;
  await call(`runs/${id}`, { method: "DELETE", read: (reply) => reply.text() });
  forgetRun(id);
  speak("The run is deleted.");
  location.hash = linkTo();
}

byId("cancel").addEventListener("click", () => cancel(run));
byId("reuse").addEventListener("click", () => edit(run));
byId("again").addEventListener("click", command("No reply came. Press Run again once more: it will start only one run.", () => again(run)));
byId("delete").addEventListener("click", command("No reply came, so the run may not have been deleted.", () => remove(run)));
