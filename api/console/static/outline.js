// Draws the objects that a phone shows now, as buttons while one of them is to be picked.

import { make } from "./page.js";
import { placed } from "./phone.js";

export function drawOutline({ objects, size }, pick) {
  const [width, height] = size ?? [];
  return objects.filter(({ covered }) => !covered).map((thing) => {
    const pickable = pick && thing.point && thing.enabled && thing.label && !thing.label.includes("•");
    const element = placed(`thing ${shapeOf(thing, width)}`, thing.bounds, { width, height }, pickable ? "button" : "div");
    const detail = thing.value || thing.details[0];
    element.append(make("span", { dir: "auto" }, thing.label, detail && " ", detail && make("small", {}, detail)));
    element.classList.toggle("checked", Boolean(thing.on));
    if (pickable) element.onclick = (event) => pick(event, thing.label);
    return element;
  });
}

function shapeOf({ role, on, point, bounds: [left, , right] }, width) {
  if (on !== null) return `line ${role === "radio" || role === "checkbox" ? "check" : "switch"}`;
  if (role === "field") return "boxed";
  if (!point) return "words";
  return right - left < width / 6 ? "pad small" : right - left < width / 2 ? "pad" : "line";
}
