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

export function readHierarchy(xml) {
  const root = new DOMParser().parseFromString(policy.createHTML(xml.trim()), "application/xml").documentElement;
  const windows = childrenOf(root).sort((one, other) => area(other.box) - area(one.box));
  const extent = (side) => Math.max(1, ...windows.map(({ box }) => box[side]));
  return { windows, width: extent(2), height: extent(3) };
}

function childrenOf(parent) {
  return [...parent.children].filter((element) => element.getAttribute("visible-to-user") !== "false").map((element) => {
    const get = (name) => element.getAttribute(name) ?? "";
    return {
      box: get("bounds").match(/-?\d+/g)?.map(Number) ?? [0, 0, 0, 0],
      text: get("text"),
      name: get("text") || get("content-desc") || get("hint"),
      type: get("class"),
      order: Number(get("drawing-order")),
      is: (flag) => get(flag) === "true",
      children: childrenOf(element),
    };
  });
}

const area = ([left, top, right, bottom]) => Math.max(0, right - left) * Math.max(0, bottom - top);

function* walk(node) {
  yield node;
  for (const child of node.children.toSorted((one, other) => one.order - other.order)) yield* walk(child);
}

export function wordsOn(screen) {
  const nodes = screen.windows.flatMap((root) => [...walk(root)]);
  const state = (node) => (node.is("checkable") ? (node.is("checked") ? "on" : "off") : "");
  return nodes.map((node) => [node.name, state(node)].filter(Boolean).join(", ")).filter(Boolean);
}

export function drawHierarchy(screen) {
  return screen.windows.flatMap((root) => [
    placed("window", root.box, screen),
    ...[...walk(root)].filter((node) => area(node.box)).flatMap((node) => drawNode(node, screen)),
  ]);
}

function drawNode(node, screen) {
  let shape = SHAPES.find(([type]) => type.test(node.type))?.[1];
  shape ??= node.is("checkable") ? "check" : node.text ? "text" : node.is("clickable") ? "touchable" : "";
  const icon = !node.children.length && !node.text && (node.name || /Image/.test(node.type));
  if (icon && ["", "touchable"].includes(shape)) shape = "icon";
  if (!shape) return [];
  const element = placed(shape, node.box, screen);
  const [width, height] = [node.box[2] - node.box[0], node.box[3] - node.box[1]];
  element.classList.toggle("checked", node.is("checked"));
  element.classList.toggle("tile", shape === "text" && node.is("clickable") && height > width * 0.7);
  const label = ["icon", "field"].includes(shape) ? node.name : node.text;
  // A hierarchy has no type sizes, so this takes the largest at which the words fit.
  const usual = Math.min(screen.width, screen.height) / (shape === "icon" ? 28 : 22);
  const oneLine = Math.min(height * 0.85, width / (0.55 * label.length));
  const size = Math.min(usual, Math.max(oneLine, Math.min(height / 2.4, Math.sqrt((width * height) / (0.9 * label.length)))));
  if (label && (shape !== "icon" || size > usual * 0.7)) {
    element.append(make("span", { dir: "auto" }, label));
    element.style.fontSize = `${(100 * size) / screen.width}cqw`;
  }
  return [element];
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

function placed(className, [left, top, right, bottom], { width, height }) {
  const element = make("div", { className });
  const share = (length, whole) => `${(100 * length) / whole}%`;
  Object.assign(element.style, {
    left: share(left, width),
    top: share(top, height),
    width: share(right - left, width),
    height: share(bottom - top, height),
  });
  return element;
}
