// Starts the run of a text, at most once.

import { marked } from "./marks.js";
import { Refusal, SLOW_MS, call, newKey } from "./service.js";

const MASKED = /^•+$|•{3}/;

let unanswered = null;

export const readText = (instruction, mask = false) => call("plan", { json: { instruction, mask }, limit: SLOW_MS });

export const lacksSecret = (steps) => steps.some(({ argument, target }) => [argument, target].some((span) => MASKED.test(span?.text)));

/** `steps` are the text's, as the service reads it. Returns the run. */
export async function startRun(instruction, steps, marks, options, { inputs = {}, secrets = {} } = {}) {
  const leftOut = marked(marks, "leave_out", steps);
  if (lacksSecret(steps.filter((_, index) => !leftOut.includes(index)))) {
    throw new Refusal("The dots stand for a secret that was not kept. Write it again, or write “your password” to be asked.");
  }
  const included = Object.fromEntries(marked(marks, "include", steps).map((index) => [index, "yes"]));
  const json = { instruction, ...options, inputs: { ...inputs, ...included }, secrets, leave_out: leftOut, wait: false };
  // If the reply was lost, the run may have begun. The same key keeps a second press from doing it twice.
  const request = JSON.stringify(json);
  const key = unanswered?.request === request ? unanswered.key : newKey();
  unanswered = { request, key };
  const run = await call("execute", { json, headers: { "Idempotency-Key": key }, limit: SLOW_MS });
  unanswered = null;
  return run;
}
