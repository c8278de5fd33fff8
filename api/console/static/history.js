// The list of runs, newest first.

import { byId, capital, dayOf, make, write } from "./page.js";
import { call, hasEnded, report } from "./service.js";

const PAGE = 10;

const list = byId("runs");
const entries = new Map();
let limit = PAGE;
let current = null;

/** Entries are changed in place, so that the focus stays where it is. */
export async function listRuns() {
  const { runs } = await call(`runs?limit=${limit + 1}`);
  const shown = runs.slice(0, limit);
  const ids = new Set(shown.map(({ id }) => id));
  [...entries.keys()].filter((id) => !ids.has(id)).forEach(forgetRun);
  shown.forEach((run, place) => {
    if (!entries.has(run.id)) list.insertBefore(entryFor(run), list.children[place] ?? null);
    listRun(run);
  });
  byId("no-runs").hidden = runs.length > 0;
  byId("older").hidden = runs.length <= limit || limit + PAGE >= 1000;
}

function entryFor({ id, device, created_at }) {
  const [title, status] = ["title", "status"].map((className) => make("span", { className }));
  const facts = make("span", { className: "quiet" }, status, ` ${dayOf(created_at)} · ${device}`);
  const link = make("a", { href: `#/runs/${id}`, ariaCurrent: id === current ? "page" : null }, title, " ", facts);
  entries.set(id, { link, title, status });
  return make("li", {}, link);
}

/** Takes a summary, or a whole run. */
export function listRun(run) {
  const entry = entries.get(run.id);
  if (!entry || (entry.ended && !hasEnded(run.status))) return;
  entry.ended = hasEnded(run.status);
  entry.link.dataset.status = run.status;
  write(entry.status, capital(run.status));
  write(entry.title, run.title);
}

export function forgetRun(id) {
  entries.get(id)?.link.parentElement.remove();
  entries.delete(id);
}

export function markCurrent(id) {
  current = id;
  for (const [other, { link }] of entries) link.ariaCurrent = other === id ? "page" : null;
}

byId("older").addEventListener("click", () => {
  const first = list.childElementCount;
  limit += PAGE;
  listRuns().then(() => list.children[first]?.firstChild.focus(), report);
});
