"use strict";

// Children that are strings become text nodes, so no name is ever read as markup.
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function button(attributes, act, ...children) {
  const node = html("button", attributes, ...children);
  node.addEventListener("click", (event) => {
    event.stopPropagation();
    act(node);
  });
  return node;
}

const withThousands = (digits) => digits.replace(/^-?\d{4,}/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ","));

// Figures come rounded, so all their digits are shown.
function show(x) {
  if (x === null) return "";
  const size = Math.abs(x);
  if (size === Infinity) return x < 0 ? "−∞" : "∞";
  const plain = x === 0 || (size >= 1e-4 && size < 1e9);
  return (plain ? withThousands(String(tidy(x, 15))) : x.toExponential().replace("+", "")).replaceAll("-", "−");
}

// Rounding to given places keeps trailing zeros. Too many would not fit in a cell.
function showPlaces(x, places) {
  if (x === null || !(Math.abs(x) < 1e15) || !(places <= 6)) return show(x);
  return withThousands((Number(x.toFixed(places)) + 0).toFixed(places)).replace("-", "−");
}

const shorten = (text, length) => (text.length > length ? text.slice(0, length - 1) + "…" : text);
const tidy = (x, digits = 14) => Number(x.toPrecision(digits));
