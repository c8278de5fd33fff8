// Tells what a queued run is waiting for.

import { linkTo } from "./address.js";
import { deviceNamed, refreshDevices } from "./devices.js";
import { byId, counted, make } from "./page.js";
import { call, pause, persist } from "./service.js";

/** Goes on for as long as `isQueued` says so. */
export async function explainWait({ id, device }, isQueued, signal) {
  let told;
  while (isQueued() && !signal.aborted) {
    await persist(refreshDevices);
    const { run: holder, queued } = deviceNamed(device) ?? {};
    // It may have ended and been deleted meanwhile.
    const other = holder && holder !== id && (await call(`runs/${holder}`, { signal }).catch(() => null));
    const parts = other ? behind(other, queued) : [holder === id ? "Another tapwise program may have this phone. Waiting for it." : "Waiting for the phone to be free."];
    const line = make("span", {}, ...parts);
    if (isQueued() && !signal.aborted && line.textContent !== told) byId("run-message").replaceChildren(line);
    told = line.textContent;
    await pause();
  }
}

function behind({ id, title, device, question }, queued) {
  const rest = `${question ? ", which needs an answer" : ""}.${queued > 1 ? ` ${counted(queued, "run")} are in line.` : ""}`;
  return [`Waiting for ${device} to finish `, make("a", { href: linkTo(id) }, `“${title}”`), rest];
}
