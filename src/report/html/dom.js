// Making elements. Users' text only ever becomes text nodes and attribute values, never markup.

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

const byId = (id) => document.getElementById(id);
const rounded = (value) => String(Math.round(value * 100) / 100);
const seconds = (millis) => `${(millis / 1000).toFixed(3)} s`;
const count = (amount, noun) => `${amount} ${noun}${amount === 1 ? "" : "s"}`;

/** Children may be lists, and null or false for none. */
function fill(element, ...children) {
  element.replaceChildren(...children.flat(2).filter((child) => child != null && child !== false));
  return element;
}

function furnish(element, attributes, children) {
  for (const [key, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(key, value);
    else if (value != null) element.setAttribute(key, value);
  }
  return fill(element, ...children);
}

const html = (tag, attributes = {}, ...children) => furnish(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const quiet = (text) => html("p", { class: "quiet" }, text);
const badge = (verdict) => html("span", { class: `badge ${verdict}`, title: MEANINGS[verdict] }, verdict);
