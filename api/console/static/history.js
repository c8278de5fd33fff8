// The list of runs, newest first, with its filter. It is one tab stop, within which the arrow keys move.

import { FILTERS, linkTo, readFilter, setFilter } from "./address.js";
import { deviceNames } from "./devices.js";
import { byId, capital, counted, dayOf, make, reveal, write } from "./page.js";
import { call, hasEnded, report } from "./service.js";

const PAGE = 30;
const TYPING_PAUSE_MS = 200;
const STRIDES = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10, End: Infinity, Home: -Infinity };

const [list, form] = ["runs", "filter"].map(byId);
const entries = new Map();
let filter = null;
let current = null;
let timer;

const links = () => [...list.querySelectorAll("a")];

function filterOf(source) {
  return new URLSearchParams(FILTERS.map((name) => [name, source.get(name)?.trim()]).filter(([, value]) => value));
}

/** Takes the filter from the address. A status that there is none of counts as any. */
export function followAddress(id) {
  const named = readFilter();
  current = id;
  offerDevices([named.get("device")]);
  for (const name of FILTERS) form.elements[name].value = (named.get(name) ?? "").slice(0, 200);
  if (!form.elements.status.value) form.elements.status.value = "";
  for (const [other, { link }] of entries) link.ariaCurrent = other === id ? "page" : null;
  if (entries.has(id)) setTabStop(entries.get(id).link);
  return applyFilter();
}

function applyFilter() {
  const wanted = String(filterOf(new FormData(form)));
  if (wanted !== filter) [...entries.keys()].forEach(forgetRun);
  filter = wanted;
  for (const home of document.querySelectorAll("header a[href^='#'], #missing a")) home.href = linkTo();
  return listRuns();
}

async function page(before = "") {
  const asked = filter;
  const { runs } = await call(`runs?limit=${PAGE + 1}&before=${before}&${asked}`);
  return asked === filter ? { runs: runs.slice(0, PAGE), more: runs.length > PAGE } : null;
}

/** Renews the newest page. Entries are changed in place and the older ones stay, so that the person keeps their place. */
export async function listRuns() {
  const newest = await page();
  if (!newest) return;
  const ids = newest.runs.map(({ id }) => id);
  const listed = links().map((link) => link.dataset.id);
  const joint = newest.more ? listed.findLastIndex((id) => ids.includes(id)) : -1;
  const older = joint < 0 ? [] : listed.slice(joint + 1);
  listed.slice(0, listed.length - older.length).filter((id) => !ids.includes(id)).forEach(forgetRun);
  newest.runs.forEach((run, place) => {
    const next = ids.slice(place + 1).map((id) => entries.get(id)).find(Boolean) ?? entries.get(older[0]);
    if (!entries.has(run.id)) list.insertBefore(entryFor(run), next?.link.parentElement ?? null);
    listRun(run);
  });
  if (!older.length) showMore(newest.more);
  settle();
}

async function listOlder() {
  const older = await page(links().at(-1).dataset.id);
  if (!older) return;
  const fresh = older.runs.filter(({ id }) => !entries.has(id));
  list.append(...fresh.map(entryFor));
  fresh.forEach(listRun);
  entries.get(fresh[0]?.id)?.link.focus();
  showMore(older.more);
  settle();
}

function showMore(more) {
  if (!more && document.activeElement === byId("older")) links().at(-1)?.focus();
  byId("older").hidden = !more;
}

function settle() {
  const count = byId("older").hidden ? counted(entries.size, "run") : `More than ${entries.size} runs`;
  write(byId("found"), !entries.size ? (filter ? "No run fits." : "None yet.") : filter ? `${count} found.` : "");
  if (entries.size && !list.querySelector("[tabindex='0']")) setTabStop(entries.get(current)?.link ?? links()[0]);
  offerDevices([...deviceNames(), ...[...entries.values()].map(({ device }) => device)]);
}

function offerDevices(names) {
  const menu = form.elements.device;
  const known = [...menu.options].map(({ value }) => value);
  menu.append(...[...new Set(names)].filter((name) => name && !known.includes(name)).map((value) => make("option", { value }, value)));
}

function entryFor({ id, device, created_at }) {
  const [title, status] = ["title", "status"].map((className) => make("span", { className }));
  const facts = make("span", { className: "quiet" }, status, ` ${dayOf(created_at)} · ${device}`);
  const link = make("a", { href: linkTo(id), tabIndex: -1, ariaCurrent: id === current ? "page" : null }, title, " ", facts);
  link.dataset.id = id;
  entries.set(id, { link, title, status, device });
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
  const row = entries.get(id)?.link.parentElement;
  if (row?.contains(document.activeElement)) ((row.nextSibling ?? row.previousSibling)?.firstChild ?? form.elements.q).focus();
  row?.remove();
  entries.delete(id);
}

function setTabStop(link) {
  for (const other of list.querySelectorAll("[tabindex='0']")) other.tabIndex = -1;
  link.tabIndex = 0;
}

function filterChanged() {
  clearTimeout(timer);
  setFilter(filterOf(new FormData(form)));
  return applyFilter().catch(report);
}

form.addEventListener("input", ({ target }) => {
  clearTimeout(timer);
  timer = setTimeout(filterChanged, target.name === "q" ? TYPING_PAUSE_MS : 0);
});

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  await filterChanged();
  links()[0]?.focus();
});

list.addEventListener("focusin", ({ target }) => setTabStop(target));

list.addEventListener("keydown", (event) => {
  const [all, stride] = [links(), STRIDES[event.key]];
  if (!stride || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  const place = all.indexOf(event.target);
  if (stride > 0 && place === all.length - 1 && !byId("older").hidden) listOlder().catch(report);
  else all[Math.max(0, Math.min(all.length - 1, place + stride))].focus();
});

byId("older").addEventListener("click", () => listOlder().catch(report));

byId("find").addEventListener("click", (event) => {
  event.preventDefault();
  const open = entries.get(current)?.link;
  (open ?? form.elements.q).focus();
  if (open) reveal(open, byId("listed"));
});
