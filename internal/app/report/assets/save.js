
function download(title, extension, type, text) {
  const name = `${document.querySelector("h1").textContent} ${title}`.replace(/[^\p{L}\p{N}.+-]+/gu, "_").slice(0, 120);
  const link = html("a", { href: URL.createObjectURL(new Blob([text], { type })), download: `${name}.${extension}` });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

// A spreadsheet would run text that starts like a formula, so that gets an apostrophe.
function sheetCell(cell, separator) {
  if (typeof cell !== "string") return Number.isFinite(cell) ? String(cell) : "";
  const text = /^\s*[=+\-@]|^[\t\r]/.test(cell) ? `'${cell}` : cell;
  return text.includes(separator) || /[";\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

const sheetText = (rows, separator) => rows.map((row) => row.map((cell) => sheetCell(cell, separator)).join(separator) + "\r\n").join("");

// The mark at the start tells Excel that the text is UTF-8.
const saveSheet = (title, rows) => download(title, "csv", "text/csv", "\ufeff" + sheetText(rows, ","));

// Unlike the clipboard's own interface, this works in a file and in a notebook's frame.
function copySheet(rows) {
  addEventListener("copy", (event) => putSheet(event, rows), { once: true, capture: true });
  return document.execCommand("copy");
}

function putSheet(event, rows) {
  event.clipboardData.setData("text/plain", sheetText(rows, "\t"));
  event.preventDefault();
  event.stopPropagation();
}

const painted = ["fill", "fill-opacity", "stroke", "stroke-width", "stroke-opacity", "stroke-dasharray", "stroke-linecap", "stroke-linejoin", "paint-order"];

// A saved chart needs no style sheet: it is drawn afresh in the light colours, with
// its title and key, and each shape's style is written on it.
function saveChart(chart, height) {
  const [width, top] = [640, 30];
  const plot = drawPlot(chart, width, Math.max(height, 300));
  const below = top + Number(plot.getAttribute("height"));
  const key = drawKey(chart, width, below + 18);
  const whole = svg("svg", { width, height: key.bottom, viewBox: `0 0 ${width} ${key.bottom}`, "font-family": "Helvetica, Arial, sans-serif" },
    svg("rect", { width, height: key.bottom, fill: "#fff" }),
    text(10, 20, "start", shorten([chart.title, chart.note].filter(Boolean).join(": "), 80), { class: "title" }),
    svg("g", { transform: `translate(0 ${top})`, class: plot.getAttribute("class") }, ...plot.children), ...key.shapes);
  const paper = document.body.appendChild(html("div", { class: "paper" }, whole));
  for (const shape of whole.querySelectorAll("path, line, text")) {
    const style = getComputedStyle(shape);
    const names = shape.tagName === "text" ? [...painted, "font-size", "font-weight"] : painted;
    for (const name of names) shape.setAttribute(name, style.getPropertyValue(name).replaceAll("px", ""));
  }
  whole.querySelectorAll("[class]").forEach((shape) => shape.removeAttribute("class"));
  paper.remove();
  // XML has no way to write most control characters.
  download(chart.title, "svg", "image/svg+xml", new XMLSerializer().serializeToString(whole).replace(/[\x00-\x08\x0b\x0c\x0e-\x1f]/g, "\ufffd"));
}

function drawKey(chart, width, y) {
  const shapes = [];
  let x = 40;
  for (const s of chart.series.filter((s) => s.name)) {
    const name = shorten(s.name, 70);
    const length = 44 + name.length * letterWidth;
    if (x > 40 && x + length > width) [x, y] = [40, y + 18];
    const sample = { dots: circle([x + 10, y - 4], 4), area: `M${x + 4} ${y - 10}h12v12h-12z` }[s.mark] ?? `M${x} ${y - 4}h20`;
    shapes.push(svg("path", { class: classesOf(s), d: sample }), text(x + 25, y, "start", name, { class: "label" }));
    x += length;
  }
  return { shapes, bottom: shapes.length ? y + 12 : y - 12 };
}
