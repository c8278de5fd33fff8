// Calls to the service, with its token if it has one.

import { byId, warn } from "./page.js";

const TOKEN = "tapwise-token";
const RETRY_MS = 1000;

export class Refusal extends Error {}
export class Offline extends Error {}

export const hasEnded = (status) => !["queued", "running", "waiting"].includes(status);

/** A header holds bytes, so the token is kept as its UTF-8. */
export function keepToken(token) {
  sessionStorage.setItem(TOKEN, String.fromCharCode(...new TextEncoder().encode(token.trim())));
}

/** `read` takes the reply's body, so that a link that breaks halfway counts as lost too. */
export async function call(path, { json, headers = {}, read = (reply) => reply.json(), ...options } = {}) {
  const token = sessionStorage.getItem(TOKEN);
  if (token) headers.Authorization = `Bearer ${token}`;
  if (json) {
    headers["Content-Type"] = "application/json";
    Object.assign(options, { method: "POST", body: JSON.stringify(json) });
  }
  const lost = () => {
    options.signal?.throwIfAborted();
    byId("offline").hidden = false;
    throw new Offline();
  };
  const reply = await fetch(path, { ...options, headers }).catch(lost);
  if (reply.status === 502 || reply.status === 504) lost();
  byId("offline").hidden = true;
  if (reply.ok) return read(reply).catch(lost);
  if (reply.status === 401) {
    sessionStorage.removeItem(TOKEN);
    dispatchEvent(new Event("token-needed"));
    throw new Refusal(token ? "That is not this service's token." : "");
  }
  const { detail } = await reply.json().catch(() => ({}));
  throw new Refusal(detail ?? `tapwise answered with status ${reply.status}. Its log says why.`);
}

/** Shows why a call failed. A lost connection has a notice of its own, and an abandoned call needs none. */
export function report(error) {
  if (error instanceof Refusal) {
    if (error.message) warn(error.message);
  } else if (!(error instanceof Offline) && error.name !== "AbortError") throw error;
}

/** Repeats a call that changes nothing until the service is reached. */
export async function persist(reading) {
  for (;;) {
    try {
      return await reading();
    } catch (error) {
      if (!(error instanceof Offline)) throw error;
      await pause();
    }
  }
}

const pause = () => new Promise((resume) => setTimeout(resume, RETRY_MS));

/** Yields a run's events in batches until it ends, resuming after a break. EventSource can't send a token. */
export async function* follow(id, signal) {
  let last = 0;
  const read = async (reply) => reply.body.pipeThrough(new TextDecoderStream()).getReader();
  for (;;) {
    const stream = await persist(() => call(`runs/${id}/events`, { headers: { "Last-Event-ID": last }, signal, read }));
    let rest = "";
    for (let chunk; (chunk = (await stream.read().catch(() => ({}))).value); ) {
      const lines = (rest + chunk).split("\n");
      rest = lines.pop();
      const events = lines.filter((line) => line.startsWith("data:")).map((line) => JSON.parse(line.slice(5)));
      if (!events.length) continue;
      last = events.at(-1).id;
      yield events;
      if (hasEnded(events.at(-1).status)) return;
    }
    // A run that could not write its end to the journal has no last event.
    if (hasEnded((await persist(() => call(`runs/${id}`, { signal }))).status)) return;
    await pause();
  }
}
