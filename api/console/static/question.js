// The open question of a run, and sending its answer.

import { byId, clockOf, isDeliberate, make, renew, unwarn, warn } from "./page.js";
import { Offline, call, report } from "./service.js";

const REPLIES = { yes: "Yes", no: "No, stop the run", skip: "Skip this step", done: "I have done it" };
const LEAVING_REPLIES = { ...REPLIES, leave: "Leave, and discard the text" };
const UNSURE = "The answer may not have arrived. If the question stays, answer it again.";
// To these questions a no only passes over the steps, and the run goes on.
const HARMLESS = ["condition", "unsure"];
const HARMLESS_REPLIES = { yes: "Yes", no: "No, go on without" };
const OFFER_REPLIES = { yes: "Yes, follow it", no: "No, do nothing" };
const STANDING = { approve: [], manual: [], choose: ["skip"], text: ["done", "skip"] };

const panel = byId("question");
let field = byId("answer");
let open = null;

export function showQuestion({ id: runId, question, steps }) {
  if (question?.id === open?.id) return;
  unwarn(UNSURE);
  if (panel.contains(document.activeElement)) byId("run-title").focus({ preventScroll: true });
  open = question && { id: question.id, runId };
  field = renew(field);
  panel.hidden = !question;
  if (!question) return;

  const { code, kind, secret } = question;
  byId("question-message").textContent = question.message;
  const typed = kind === "approve" && code !== "how_to" && steps[question.step];
  const text = typed?.kind === "type" && !typed.needs_input && typed.argument?.text;
  byId("question-text").hidden = !text;
  byId("question-text").textContent = !text ? "" : text.includes("•") ? "The text is hidden, as it may be a secret." : `The text: “${text}”`;
  byId("question-expiry").textContent = `The run stops if there is no answer by ${clockOf(question.expires_at)}.`;
  byId("answer-form").hidden = kind !== "text" && kind !== "choose";
  byId("answer-label").textContent = kind === "choose" ? "Or name a label on the screen" : secret ? "Secret to type" : "Text to type";
  field.type = secret ? "password" : "text";
  const replies = code === "how_to" ? OFFER_REPLIES : HARMLESS.includes(code) ? HARMLESS_REPLIES : REPLIES;
  const answers = replies !== REPLIES ? Object.keys(replies) : [...new Set([...question.options, ...STANDING[kind]])];
  byId("options").replaceChildren(...answers.map((answer) => button(answer, code === "unsaved_work" ? LEAVING_REPLIES : replies)));
  // Text is the likeliest answer to a question that asks for it, and an option to any other.
  byId("options")[kind === "text" ? "before" : "after"](field.form);
  // Never a button: a key press meant for something else must not approve a step.
  (kind === "text" ? field : panel).focus();
}

function button(answer, replies) {
  const onclick = (event) => isDeliberate(event) && send(answer);
  return make("button", { onclick }, Object.hasOwn(replies, answer) ? replies[answer] : answer);
}

async function send(answer, literal = false) {
  const asked = open;
  if (asked.sending) return;
  asked.sending = true;
  field = renew(field);
  warn();
  try {
    await call(`runs/${asked.runId}/answer`, { json: { question: asked.id, answer, literal, wait: false } });
  } catch (error) {
    asked.sending = false;
    if (error instanceof Offline) warn(UNSURE);
    else report(error);
  }
}

field.form.addEventListener("submit", (event) => {
  event.preventDefault();
  // The replies have buttons, so what is written here is never one.
  send(field.value, true);
});
