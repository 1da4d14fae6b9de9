// Makes elements and short texts. Users' text only ever becomes text nodes and attribute values, never markup.

/** The verdicts, in the order in which the grid sorts them. */
const MEANINGS = {
  AC: "accepted",
  WA: "wrong answer",
  TLE: "time limit",
  MLE: "memory limit",
  OLE: "output limit",
  RE: "run-time error",
  CE: "compile error",
  JE: "judge error",
};
const VERDICTS = Object.keys(MEANINGS);
const SVG_NAMESPACE = "http://www.w3.org/2000/svg";

function rounded(value) {
  return String(Math.round(value * 100) / 100);
}

function seconds(millis) {
  return `${(millis / 1000).toFixed(3)} s`;
}

function count(amount, noun) {
  return amount === 1 ? `1 ${noun}` : `${amount} ${noun}s`;
}

/** How a verdict is written in a test's cell. */
function symbolOf(verdict) {
  return verdict === "AC" ? "✓" : verdict;
}

function sumOf(values) {
  return values.reduce((sum, value) => sum + value, 0);
}

function clamp(value, least, most) {
  return Math.max(least, Math.min(most, value));
}

function byId(id) {
  return document.getElementById(id);
}

/** Replaces what an element holds. A child is a node, a text or a list of them, or null for nothing. */
function fill(element, ...children) {
  const present = children.flat(Infinity).filter((child) => child !== null);
  element.replaceChildren(...present);
}

/** A function listens for the event that its key names, and null leaves the attribute out. */
function setAttributes(element, attributes) {
  for (const [key, value] of Object.entries(attributes)) {
    if (typeof value === "function") {
      element.addEventListener(key, value);
    } else if (value !== null) {
      element.setAttribute(key, value);
    }
  }
}

function html(tag, attributes, ...children) {
  const element = document.createElement(tag);
  setAttributes(element, attributes);
  fill(element, children);
  return element;
}

function svg(tag, attributes, ...children) {
  const element = document.createElementNS(SVG_NAMESPACE, tag);
  setAttributes(element, attributes);
  fill(element, children);
  return element;
}

function quiet(text) {
  return html("p", { class: "quiet" }, text);
}

function badge(verdict) {
  return html("span", { class: `badge ${verdict}`, title: MEANINGS[verdict] }, verdict);
}
