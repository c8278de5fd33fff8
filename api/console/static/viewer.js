// One screen of a run: the phone, what was done on it, and the candidates with their scores.

import { byId, clockOf, duration, make, reveal } from "./page.js";
import { drawAction, drawHierarchy, readHierarchy, wordsOn } from "./phone.js";
import { Offline, call, persist, report } from "./service.js";

const DEEDS = {
  CLICK: "Tapped",
  LONG_CLICK: "Held",
  KEY: "Pressed",
  LAUNCH: "Opened",
  DRAG: "Dragged",
  LINK: "Opened the link",
  STOP: "Stopped",
  CLEAR_DATA: "Cleared the data of",
  GRANT: "Granted a permission to",
  REVOKE: "Revoked a permission from",
  ROTATE: "Turned the phone to",
  PANEL: "Opened",
  SCREENSHOT: "Took the screenshot",
};
const OPPOSITES = { up: "down", down: "up", left: "right", right: "left" };
const OUTCOMES = { changed: "The screen changed.", unchanged: "Nothing changed.", unknown: "Its effect is unknown." };

const phone = byId("phone");
let wanted = null;
let drawing = false;

export function describe({ op, label, text, aside, point, end }) {
  const name = label || (op !== "TEXT" && text?.replaceAll("_", " "));
  const thing = name ? `“${name}”` : "the screen";
  if (op === "TEXT") return text ? `Typed “${text}” in ${thing}` : `Cleared ${thing}`;
  if (op !== "SWIPE") return `${DEEDS[op]} ${thing}`;
  const [across, down] = [end[0] - point[0], end[1] - point[1]];
  const way = Math.abs(across) > Math.abs(down) ? (across > 0 ? "right" : "left") : down > 0 ? "down" : "up";
  return aside ? `Scrolled ${OPPOSITES[way]}` : `Swiped ${way} on ${thing}`;
}

/** A frame is `{screen, screenshot?, caption, action?, bounds?}`, or null for no screen. */
export function showFrame(frame) {
  if (frame && frame.screen === wanted?.screen && frame.caption === wanted.caption && frame.action === wanted.action) return;
  wanted = frame;
  const action = frame?.action;
  const took = action?.seconds == null ? "" : `, in ${duration(action.seconds)}`;
  const withheld = action?.screenshot_withheld ? "\nNo screenshot: this screen may show a secret." : "";
  byId("caption").textContent = frame?.caption ?? "No screen has been recorded.";
  const outcome = action?.op === "SCREENSHOT" ? "" : OUTCOMES[action?.outcome];
  byId("caption-facts").textContent = action ? `At ${clockOf(action.at)}${took}.\n${outcome}${withheld}` : "";
  const table = byId("candidates");
  table.hidden = !action?.candidates.length;
  table.tBodies[0].replaceChildren(...(action?.candidates ?? []).map((candidate) => candidateRow(candidate, action)));
  if (frame) catchUp();
  else paint(null, [], []);
}

function candidateRow({ label, bounds, score }, action) {
  const chosen = String(bounds) === String(action.bounds) && make("span", { className: "quiet" }, " (chosen)");
  const name = make("th", { scope: "row" }, make("bdi", {}, label || "No label"), chosen);
  return make("tr", {}, name, make("td", {}, make("meter", { value: score, ariaHidden: true }), score.toFixed(2)));
}

/** One screen loads at a time, and those that were passed meanwhile are left out. */
async function catchUp() {
  phone.ariaBusy = true;
  if (drawing) return;
  drawing = true;
  for (let frame; wanted && frame !== wanted; ) {
    frame = wanted;
    try {
      const drawn = await persist(() => load((frame = wanted ?? frame)).catch(blank));
      if (wanted) paint(frame, ...drawn);
    } catch (error) {
      paint(null, [], []);
      report(error);
    }
  }
  drawing = phone.ariaBusy = false;
}

/** The last picture must not stay under the new caption. */
function blank(error) {
  if (error instanceof Offline) paint(null, [make("p", { className: "unloaded" }, "This screen will load when the connection is back.")], []);
  throw error;
}

async function load({ screen: id, screenshot, action, bounds }) {
  const [xml, picture] = await Promise.all([
    call(`screens/${id}`, { read: (reply) => reply.text() }),
    screenshot && call(`screenshots/${screenshot}`, { read: (reply) => reply.blob() }).then(decode),
  ]);
  const screen = readHierarchy(xml);
  const display = picture ?? screen;
  const shapes = [...(picture ? [picture] : drawHierarchy(screen)), ...drawAction(action ?? { bounds }, display)];
  return [shapes, wordsOn(screen), display.width / display.height];
}

/** A picture that can't be read gives way to the hierarchy. */
async function decode(blob) {
  const picture = make("img", { src: URL.createObjectURL(blob), alt: "" });
  const readable = await picture.decode().then(() => true, () => false);
  URL.revokeObjectURL(picture.src);
  return readable ? picture : null;
}

function paint(frame, shapes, words, ratio) {
  phone.replaceChildren(...shapes);
  if (ratio) byId("lens").style.setProperty("--ratio", ratio);
  phone.ariaLabel = frame ? `The phone's screen. ${frame.caption}` : "No screen";
  byId("reading").hidden = !words.length;
  byId("words").replaceChildren(...words.map((word) => make("li", { dir: "auto" }, word)));
  revealChosen();
}

/** A narrow window shows only a strip of the phone. */
function revealChosen() {
  const chosen = phone.querySelector(".chosen, .touch");
  if (chosen) reveal(chosen, byId("lens"));
}

new ResizeObserver(revealChosen).observe(byId("lens"));
