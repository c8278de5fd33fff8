// The phones that are connected, and the menu that chooses among them.

import { byId, make, write } from "./page.js";
import { call } from "./service.js";

const menu = byId("device");
let devices = null;

export const deviceNamed = (id) => devices?.find((device) => device.id === id);
export const deviceNames = () => devices?.map(({ id }) => id) ?? [];

export async function refreshDevices() {
  ({ devices } = await call("devices"));
  list();
}

export function chooseDevice(id) {
  optionFor(id).selected = true;
  if (devices) list();
}

const optionFor = (id) => [...menu.options].find(({ value }) => value === id) ?? menu.appendChild(make("option", { value: id }, id));

function list() {
  for (const { id, run } of devices) write(optionFor(id), run ? `${id} (busy)` : id);
  // The chosen phone stays when it is unplugged, or Run would go to another that nobody chose.
  for (const gone of [...menu.options].filter(({ value }) => !deviceNamed(value))) {
    if (gone.selected) write(gone, `${gone.value} (not connected)`);
    else gone.remove();
  }
  byId("no-device").hidden = devices.length > 0;
  dispatchEvent(new Event("devices-listed"));
}

menu.addEventListener("change", list);
