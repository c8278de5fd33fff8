// Starts the console: the token, the view that the address names, and keeping the lists fresh.

import { readAddress } from "./address.js";
import "./composer.js";
import { deviceNamed, refreshDevices } from "./devices.js";
import { restoreDrafts } from "./draft.js";
import { followAddress, forgetRun, listRuns } from "./history.js";
import { hideLive, liveDevice, showLive } from "./live.js";
import { hideMend } from "./mend.js";
import { byId, renew, warn } from "./page.js";
import { openRun } from "./run.js";
import { call, keepToken, persist, report } from "./service.js";

const REFRESH_MS = 4000;

let viewing = new AbortController();
let restored = false;

async function route({ id, screen, known }) {
  viewing.abort();
  viewing = new AbortController();
  hideMend();
  byId("composer").hidden = Boolean(id) || !known;
  byId("run").hidden = byId("missing").hidden = true;
  document.title = "tapwise";
  scrollTo(0, 0);
  if (!known) return showMissing("There is nothing at this address.");
  if (!id) {
    byId("instruction").focus();
    return persist(refreshDevices);
  }
  try {
    await openRun(id, screen, viewing.signal);
  } catch (error) {
    if (error.code !== "unknown_run") throw error;
    forgetRun(id);
    showMissing(error.message);
  }
}

function showMissing(sentence) {
  byId("run").hidden = true;
  byId("missing").hidden = false;
  byId("missing-title").textContent = sentence;
  byId("missing-title").focus();
}

function navigate() {
  const address = readAddress();
  warn();
  followAddress(address.id).catch(report);
  route(address).catch(report);
}

async function enter() {
  await persist(() => call("runs?limit=1"));
  if (!restored) restoreDrafts();
  restored = true;
  byId("sign-in").hidden = true;
  byId("workspace").hidden = false;
  navigate();
}

async function keepFresh() {
  // Asking adb for its devices costs the service more than the list of runs, and few views show them.
  const due = [listRuns, ...(byId("composer").hidden && !liveDevice() ? [] : [refreshDevices])];
  if (!document.hidden && !byId("workspace").hidden) await Promise.allSettled(due.map((refresh) => refresh()));
  setTimeout(keepFresh, REFRESH_MS);
}

addEventListener("hashchange", navigate);

addEventListener("devices-listed", () => {
  const device = byId("device").value;
  if (byId("composer").hidden || byId("workspace").hidden) return;
  if (!deviceNamed(device)) hideLive();
  else if (device !== liveDevice()) showLive(byId("composer"), device);
});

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
