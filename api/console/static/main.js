// Starts the console: the token, the view that the address names, and keeping the lists fresh.

import { listDevices } from "./composer.js";
import { listRuns, markCurrent } from "./history.js";
import { byId, renew, warn } from "./page.js";
import { openRun } from "./run.js";
import { call, keepToken, persist, report } from "./service.js";

const REFRESH_MS = 4000;

let viewing = new AbortController();

async function route() {
  viewing.abort();
  viewing = new AbortController();
  const [, id, screen] = location.hash.match(/^#\/runs\/([\w-]+)(?:\/([1-9]\d*))?$/) ?? [];
  markCurrent(id);
  byId("composer").hidden = Boolean(id);
  byId("run").hidden = true;
  document.title = "tapwise";
  scrollTo(0, 0);
  if (id) await openRun(id, screen ? screen - 1 : null, viewing.signal);
  else byId("instruction").focus();
}

const refreshDevices = async () => listDevices((await call("devices")).devices);

function navigate() {
  warn();
  route().catch(report);
  listRuns().catch(report);
}

async function enter() {
  await persist(() => call("runs?limit=1"));
  byId("sign-in").hidden = true;
  byId("workspace").hidden = false;
  navigate();
  await refreshDevices();
}

async function keepFresh() {
  // Asking adb for its devices costs the service more than the list of runs, and only the form shows them.
  const due = [listRuns, ...(byId("composer").hidden ? [] : [refreshDevices])];
  if (!document.hidden && !byId("workspace").hidden) await Promise.allSettled(due.map((refresh) => refresh()));
  setTimeout(keepFresh, REFRESH_MS);
}

addEventListener("hashchange", navigate);

addEventListener("token-needed", () => {
  viewing.abort();
  byId("workspace").hidden = true;
  byId("sign-in").hidden = false;
  byId("token").focus();
});

byId("sign-in").addEventListener("submit", (event) => {
  event.preventDefault();
  keepToken(byId("token").value);
  renew(byId("token"));
  warn();
  enter().catch(report);
});

enter().catch(report);
setTimeout(keepFresh, REFRESH_MS);
