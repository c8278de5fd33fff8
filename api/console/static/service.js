// Calls to the service, with its token if it has one, and each with a time limit.

import { byId, isDeliberate, warn } from "./page.js";
import { plainly } from "./words.js";

const TOKEN = "tapwise-token";
const RETRY_MS = 1000;
const USUAL_MS = 8000;
/** For a call that reads a text or the phone, either of which may take many seconds. */
export const SLOW_MS = 45_000;
const TRIES_WHILE_AWAY = 3;

export class Refusal extends Error {
  constructor(message, code) {
    super(message);
    this.code = code;
  }
}
export class Offline extends Error {}
/** A 503. A proxy may give one for a call that did arrive, so each call must be safe to send again. */
class Away extends Offline {}

export const hasEnded = (status) => !["queued", "running", "waiting"].includes(status);

/** A header holds bytes, so the token is kept as its UTF-8. */
export function keepToken(token) {
  sessionStorage.setItem(TOKEN, String.fromCharCode(...new TextEncoder().encode(token.trim())));
}

export const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

export async function call(path, options = {}) {
  for (let tries = 1; ; tries++) {
    try {
      return await callOnce(path, options);
    } catch (error) {
      if (!(error instanceof Away) || tries === TRIES_WHILE_AWAY) throw error;
      await pause();
    }
  }
}

/** `read` takes the reply's body, so that a link that breaks halfway counts as lost too. */
async function callOnce(path, { json, headers = {}, read = (reply) => reply.json(), limit = USUAL_MS, signal, ...options }) {
  const token = sessionStorage.getItem(TOKEN);
  if (token) headers.Authorization = `Bearer ${token}`;
  if (json) {
    headers["Content-Type"] = "application/json";
    Object.assign(options, { method: "POST", body: JSON.stringify(json) });
  }
  const lose = (error) => {
    signal?.throwIfAborted();
    byId("offline").hidden = false;
    throw error;
  };
  const lost = () => lose(new Offline());
  const late = new AbortController();
  const timer = setTimeout(() => late.abort(), limit);
  try {
    const reply = await fetch(path, { ...options, headers, signal: AbortSignal.any([late.signal, signal ?? late.signal]) }).catch(lost);
    const body = await (reply.ok ? read(reply).catch(lost) : reply.json().catch(() => ({})));
    if (reply.status === 502 || reply.status === 504) lost();
    // tapwise has 503s of its own for a phone that is away, which are no lost connection.
    if (reply.status === 503 && !["device_unavailable", "fleet_unavailable"].includes(body?.code)) lose(new Away());
    byId("offline").hidden = true;
    if (reply.ok) return body;
    if (reply.status !== 401) throw new Refusal(plainly(body?.code, body?.detail), body?.code);
    sessionStorage.removeItem(TOKEN);
    dispatchEvent(new Event("token-needed"));
    throw new Refusal(token ? "That is not this service's token." : "", body?.code);
  } finally {
    clearTimeout(timer);
  }
}

/** Shows why a call failed. A lost connection has a notice of its own, and an abandoned call needs none. */
export function report(error) {
  if (error instanceof Refusal) {
    if (error.message) warn(error.message);
  } else if (!(error instanceof Offline) && error.name !== "AbortError") throw error;
}

/** A listener that does a command of the person's, one at a time. `unsure` is told if no reply comes. */
export function command(unsure, work) {
  let working = false;
  return async (event, ...rest) => {
    event.preventDefault();
    if (working || (event.type === "click" && !isDeliberate(event))) return;
    working = true;
    warn();
    try {
      await work(...rest);
    } catch (error) {
      if (error instanceof Offline) warn(unsure);
      else report(error);
    } finally {
      working = false;
    }
  };
}

/** Repeats a call that may safely be repeated until the service is reached. */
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

export const pause = () => new Promise((resume) => setTimeout(resume, RETRY_MS));

/** Yields a run's events in batches until it ends. All tabs share six connections, so none is kept for over a second. */
export async function* follow(id, signal) {
  // A server that is stopped by force answers its open calls with a bare 500.
  const cutOff = (error) => Promise.reject(error instanceof Refusal && !error.code ? new Offline() : error);
  for (let after = 0; ; ) {
    const news = () => call(`runs/${id}/news?after=${after}&wait=${!document.hidden}`, { signal, priority: "low" });
    const { status, events } = await persist(() => news().catch(cutOff));
    after = events.at(-1)?.id ?? after;
    if (events.length) yield events;
    // A run that could not write its end to the journal has no last event.
    if (hasEnded(status) || hasEnded(events.at(-1)?.status ?? status)) return;
    if (document.hidden) await pause();
  }
}
