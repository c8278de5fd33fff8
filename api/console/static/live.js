// The phone as it is now, with Back and Home, its apps, and a demo phone's reset.
// It is read only when there is a reason to, as each look holds a real phone's screen reader off for a moment.

import { linkTo } from "./address.js";
import { deviceNamed, refreshDevices } from "./devices.js";
import { applyChange, currentText } from "./draft.js";
import { drawOutline } from "./outline.js";
import { byId, clockOf, make, renew, speak, write } from "./page.js";
import { size } from "./places.js";
import { Refusal, SLOW_MS, call, command, newKey, persist, report } from "./service.js";

const panel = byId("live");
const phone = byId("live-phone");
let shown = null;
let looking = new AbortController();

const path = (ending) => `devices/${encodeURIComponent(shown.device)}/${ending}`;

/** `picking` is `{prompt, pick}`, while an object is to be picked. */
export function showLive(view, device, picking = null) {
  shown = { device, picking, wasBusy: Boolean(deviceNamed(device)?.run) };
  if (panel.parentElement !== view) view.append(panel);
  panel.hidden = false;
  byId("apps").hidden = true;
  byId("pick-form").hidden = !picking;
  byId("pick-prompt").textContent = picking?.prompt ?? "";
  renew(byId("pick-label"));
  paint(null);
  showState();
  look().then((seen) => seen && view === byId("composer") && listApps()).catch(report);
}

export function hideLive() {
  looking.abort();
  shown = null;
  panel.hidden = true;
}

export const liveDevice = () => shown?.device;

function showState() {
  const { run, demo } = deviceNamed(shown.device) ?? {};
  byId("reset").hidden = !demo;
  byId("live-busy").hidden = !run;
  byId("live-busy").firstChild.href = linkTo(run);
  if (shown.wasBusy && !run) look().catch(report);
  shown.wasBusy = Boolean(run);
}

async function look() {
  looking.abort();
  const { signal } = (looking = new AbortController());
  const address = path("screen");
  phone.ariaBusy = true;
  try {
    paint(await persist(() => call(address, { signal, limit: SLOW_MS })));
    return true;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    paint(null, error.message);
    return false;
  }
}

function paint(outline, trouble) {
  const pick = shown.picking?.pick;
  phone.replaceChildren(...(outline ? drawOutline(outline, pick) : []));
  if (outline?.size) phone.style.setProperty("--ratio", outline.size[0] / outline.size[1]);
  phone.role = pick ? "group" : "img";
  phone.ariaLabel = !outline ? "No screen" : pick ? "The objects on the phone's screen" : outline.summary;
  phone.ariaBusy = !outline && !trouble;
  write(byId("live-note"), trouble ?? (!outline ? "Looking…" : outline.size ? `${shown.device}, at ${clockOf(Date.now())}` : outline.summary));
}

async function listApps() {
  const { apps } = await call(path("apps"), { signal: looking.signal });
  const open = (name) => {
    const end = size(currentText());
    applyChange({ start: end, end, text: `${/\S$/.test(currentText()) ? "\n" : ""}Open ${name}.` });
  };
  const buttons = apps.map(({ name, package: title }) => make("button", { title, onclick: () => open(name) }, `Open ${name}`));
  byId("apps").lastChild.replaceChildren(...buttons);
  byId("apps").hidden = !apps.length;
}

async function lookAndTell(said = "") {
  if (shown && (await look())) speak(`${said} ${phone.ariaLabel}`.trim());
}

async function press(key) {
  const run = await call(path("press"), { json: { key }, headers: { "Idempotency-Key": newKey() }, limit: SLOW_MS });
  if (run.question) location.hash = linkTo(run.id);
  else if (run.error) throw new Refusal(run.error.message);
  else await lookAndTell();
}

async function reset() {
  await call(path("reset"), { method: "POST", read: (reply) => reply.text() });
  await lookAndTell("The demo phone is as new.");
}

const UNSURE = "No reply came, so that may not have happened. Look again before you repeat it.";
const touch = command(UNSURE, (work) => work());
byId("back").addEventListener("click", (event) => touch(event, () => press("back")));
byId("home").addEventListener("click", (event) => touch(event, () => press("home")));
byId("reset").addEventListener("click", (event) => touch(event, reset));
byId("look").addEventListener("click", () => Promise.all([refreshDevices(), lookAndTell()]).catch(report));

byId("pick-form").addEventListener("submit", (event) => {
  event.preventDefault();
  const label = byId("pick-label").value.trim();
  if (label) shown.picking.pick(event, label);
});

addEventListener("devices-listed", () => shown && showState());
