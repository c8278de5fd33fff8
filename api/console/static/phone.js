// Draws a screen, from its hierarchy or its screenshot, with an action's object outlined.

import { make } from "./page.js";

// A parsed hierarchy is only read; none of its nodes enters the page.
const asXml = { createHTML: (xml) => xml };
const policy = window.trustedTypes?.createPolicy("hierarchy", asXml) ?? asXml;

const SHAPES = [
  [/Switch|Toggle/, "switch"],
  [/EditText|AutoComplete/, "field"],
  [/(?<!Image|Radio|Compound)Button$/, "button"],
];
/** The part of a shape that its words can't use, in hundredths of the screen's width. Plain text may run over a little. */
const MARGINS = { switch: 12, check: 14, field: 5, button: 2, icon: 1.5, text: -2.5 };

const ruler = make("canvas").getContext("2d");
ruler.font = `100px ${getComputedStyle(document.body).fontFamily}`;

export function readHierarchy(xml) {
  const root = new DOMParser().parseFromString(policy.createHTML(xml.trim()), "application/xml").documentElement;
  const windows = childrenOf(root).sort((one, other) => area(other.box) - area(one.box));
  const extent = (side) => Math.max(1, ...windows.map(({ box }) => box[side]));
  return { windows, width: extent(2), height: extent(3) };
}

function childrenOf(parent) {
  return [...parent.children].filter((element) => element.getAttribute("visible-to-user") !== "false").map((element) => {
    const get = (name) => element.getAttribute(name) ?? "";
    const children = childrenOf(element).sort((one, other) => one.order - other.order);
    return {
      box: get("bounds").match(/-?\d+/g)?.map(Number) ?? [0, 0, 0, 0],
      text: get("text"),
      name: get("text") || get("content-desc") || get("hint"),
      type: get("class"),
      order: Number(get("drawing-order")),
      is: (flag) => get(flag) === "true",
      children,
      holdsNames: children.some((child) => child.name || child.holdsNames),
    };
  });
}

const area = ([left, top, right, bottom]) => Math.max(0, right - left) * Math.max(0, bottom - top);

function* walk(node) {
  yield node;
  for (const child of node.children) yield* walk(child);
}

export function wordsOn(screen) {
  const nodes = screen.windows.flatMap((root) => [...walk(root)]);
  const state = (node) => (node.is("checkable") ? (node.is("checked") ? "on" : "off") : "");
  return nodes.map((node) => [node.name, state(node)].filter(Boolean).join(", ")).filter(Boolean);
}

export function drawHierarchy(screen) {
  return screen.windows.flatMap((root) => [placed("window", root.box, screen), ...drawNode(root, screen)]);
}

function shapeOf(node) {
  const typed = SHAPES.find(([type]) => type.test(node.type))?.[1] ?? (node.is("checkable") && "check");
  if (typed) return typed;
  // A web view or a card may repeat, as its own name, what its children show.
  if (!node.holdsNames && node.text) return "text";
  if (!node.holdsNames && (node.name || /Image/.test(node.type))) return "icon";
  return node.is("clickable") && "touchable";
}

function drawNode(node, screen) {
  const shape = area(node.box) && shapeOf(node);
  const inside = shape === "icon" ? [] : node.children.flatMap((child) => drawNode(child, screen));
  if (!shape) return inside;
  const element = placed(shape, node.box, screen);
  const [width, height] = [node.box[2] - node.box[0], node.box[3] - node.box[1]];
  const unit = screen.width / 100;
  element.classList.toggle("checked", node.is("checked"));
  element.classList.toggle("tile", shape === "text" && node.is("clickable") && height > Math.max(width * 0.9, 18 * unit));
  const label = ["icon", "field", "button"].includes(shape) && !node.holdsNames ? node.name : node.text;
  const usual = Math.min(screen.width, screen.height) / (shape === "icon" ? 28 : 22);
  const size = label && Math.min(usual, fittingSize(label, Math.max(width / 2, width - (MARGINS[shape] ?? 0) * unit), height));
  if (size > (shape === "icon" ? usual * 0.65 : 0)) {
    element.append(make("span", { dir: "auto" }, label));
    element.style.fontSize = `${size / unit}cqw`;
  }
  return [element, ...inside];
}

/** A hierarchy has no type sizes, so this finds the largest at which the words fit, on one line or several. */
function fittingSize(label, width, height) {
  const ems = (text) => ruler.measureText(text).width / 95;
  const whole = ems(label);
  const longest = ems(label.split(/\s/).reduce((one, other) => (other.length > one.length ? other : one)));
  const wrapped = Math.min(height / 2.3, width / longest, Math.sqrt((width * height) / (1.7 * whole)));
  return Math.max(Math.min(height * 0.86, width / whole), wrapped);
}

export function drawAction({ bounds, point, end }, display) {
  const shapes = bounds ? [placed("chosen", bounds, display)] : [];
  if (point && end) {
    const [across, down] = [end[0] - point[0], end[1] - point[1]];
    const arrow = placed("swipe", [...point, point[0] + Math.hypot(across, down), point[1]], display);
    arrow.style.rotate = `${Math.atan2(down, across)}rad`;
    shapes.push(arrow);
  }
  return point ? [...shapes, placed("touch", [...point, ...point], display)] : shapes;
}

export function placed(className, [left, top, right, bottom], { width, height }, tag = "div") {
  const element = make(tag, { className });
  const share = (length, whole) => `${(100 * length) / whole}%`;
  Object.assign(element.style, {
    left: share(left, width),
    top: share(top, height),
    width: share(right - left, width),
    height: share(bottom - top, height),
  });
  return element;
}
