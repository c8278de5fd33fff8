// Plain words for those of the service's messages that are written for programmers.

const OUTDATED = "This page and the service don't fit each other. Reload the page.";
const TOO_LONG = "That is too long. A text may have 50,000 characters.";

const PLAIN = {
  unknown_run: "That run is not here. It may have been deleted.",
  unknown_screen: "That screen is no longer kept.",
  unknown_device: "That phone is not connected. Plug it in, or choose another.",
  no_device: "No device is connected. Plug in a phone, and press Run again.",
  device_needed: "Choose a device first.",
  stale_question: "That question is no longer open.",
  bad_answer: "That does not answer the question. Use one of the buttons, or write something else.",
  nothing_done: "Every step is optional, and none was included. Edit the text, and tick Include beside a step.",
  idempotency_key_reused: "This was started already. Look for it in the list of runs.",
  fleet_unavailable: "The computer that has this phone can't be reached. Look at the list of runs before you try again.",
  body_too_large: TOO_LONG,
  instruction_too_long: TOO_LONG,
  unknown_path: OUTDATED,
  wrong_method: OUTDATED,
};

export function plainly(code, message) {
  if (code === "invalid_request") return message.includes("50000") ? TOO_LONG : "tapwise could not take that. Make it shorter or simpler.";
  if (code === "unknown_value") return `${message.split(". ")[0]}. Fill in the box for each name.`;
  return PLAIN[code] ?? message ?? "Something went wrong in tapwise. Its log says what.";
}
