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

const grouped = new Intl.NumberFormat("en", { maximumSignificantDigits: 15 });

// Figures come rounded, so all their digits are shown.
function show(x) {
  if (x === null) return "";
  if (x === 0) return "0";
  const size = Math.abs(x);
  const plain = (size >= 1e-4 && size < 1e9) || size === Infinity;
  return (plain ? grouped.format(x) : x.toExponential().replace("+", "")).replaceAll("-", "−");
}

// Rounding to given places keeps trailing zeros. Too many would not fit in a cell.
function showPlaces(x, places) {
  if (!Number.isFinite(x) || !(places <= 6)) return show(x);
  const rounded = Number(x.toFixed(places)) + 0;
  return rounded.toLocaleString("en", { minimumFractionDigits: places, maximumFractionDigits: places }).replace("-", "−");
}

const shorten = (text, length) => (text.length > length ? text.slice(0, length - 1) + "…" : text);
const tidy = (x, digits = 14) => Number(x.toPrecision(digits));
