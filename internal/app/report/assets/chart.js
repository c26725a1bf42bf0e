
const letterWidth = 6.8;

// A chart is drawn at its true size, and again whenever that changes.
function makeChart(chart, height) {
  const keys = chart.series.filter((s) => s.name).map((s) => html("span", { class: `key ${classesOf(s)}` }, s.name));
  const plot = html("div", { role: "img", "aria-label": chart.title });
  const save = button({ class: "act", title: "Save this chart" }, () => saveChart(chart, height), "SVG");
  const figure = html("figure", {}, html("figcaption", {}, html("h3", {}, chart.title), chart.note ?? "", save), plot, html("div", { class: "keys" }, ...keys));
  const draw = (width) => width && plot.replaceChildren(drawPlot(chart, width, height, figure));
  let drawn;
  figure.draw = () => drawn === plot.clientWidth || draw((drawn = plot.clientWidth));
  return figure;
}

const widthOfText = (words) => letterWidth * (words.length + 0.3 * (words.match(/\p{Lu}/gu)?.length ?? 0));
const classesOf = (s) => `${s.mark} ${s.tone} ${s.stroke ?? ""}`;

// Margins run across for dots, and up and down for a line.
function extentOf(chart, side) {
  const ruled = (chart.rules ?? []).filter((rule) => (side === "x") === Boolean(rule.vertical)).map((rule) => rule.at);
  return chart.series.flatMap((s) => {
    const widened = s.margin && (side === "x") === (s.mark === "dots");
    return widened ? s[side].flatMap((v, i) => (v === null ? [] : [v - s.margin[i], v + s.margin[i]])) : s[side];
  }).concat(ruled);
}

function makeFrame(chart, width, height) {
  const [xScale, yScale] = ["x", "y"].map((side) => makeScale(chart[side], extentOf(chart, side)));
  const yText = (v) => (chart.y.names ? shorten(chart.y.names[v], Math.min(32, Math.floor(width / 2.6 / letterWidth))) : show(v));
  const yTicks = chart.y.hidden ? [] : yScale.ticks(Math.round(height / 55));
  const left = 10 + (chart.y.label ? 18 : 0) + Math.max(0, ...yTicks.map((v) => widthOfText(yText(v))));
  const [right, top, bottom] = [width - 10, 10, height - (chart.x.label ? 40 : 24)];
  const longest = Math.max(4, ...xScale.ticks(4).map((v) => show(v).length));
  const x = (v) => (v === null ? NaN : left + xScale.share(v) * (right - left));
  const y = (v) => (v === null ? NaN : bottom - yScale.share(v) * (bottom - top));
  const xTicks = xScale.ticks(Math.min(9, Math.max(2, Math.round((right - left) / (longest * letterWidth + 28)))));
  return {
    left, right, top, bottom, yText, x, y,
    xTicks: spacedOut(xTicks, x, (v) => show(v).length * letterWidth + 8),
    yTicks: chart.y.names ? yTicks : spacedOut(yTicks, y, () => 16),
  };
}

// spacedOut drops the ticks whose labels would touch an earlier one.
function spacedOut(ticks, place, room) {
  const kept = [];
  for (const v of ticks) if (kept.every((w) => Math.abs(place(v) - place(w)) >= (room(v) + room(w)) / 2)) kept.push(v);
  return kept;
}

function drawPlot(chart, width, height, figure) {
  if (chart.y.names) height = Math.max(height, 19 * chart.y.names.length + 50);
  const frame = makeFrame(chart, width, height);
  const crowded = chart.series.reduce((points, s) => points + s.x.length, 0) > 100;
  const plot = svg("svg", { width, height, viewBox: `0 0 ${width} ${height}`, class: crowded ? "crowded" : "" },
    ...drawAxes(chart, frame),
    ...chart.series.flatMap((s) => drawSeries(s, frame, crowded ? 2 : 4)),
    ...(chart.rules ?? []).flatMap((rule) => drawRule(rule, frame)));
  if (figure) addTip(plot, figure, chart, frame);
  return plot;
}

const text = (x, y, anchor, words, extra = {}) => svg("text", { x, y, "text-anchor": anchor, ...extra }, words);

function drawAxes(chart, { left, right, top, bottom, x, y, xTicks, yTicks, yText }) {
  const middle = (top + bottom) / 2;
  const xLabel = shorten(chart.x.label ?? "", right / letterWidth - 3);
  return [
    ...yTicks.flatMap((v) => [
      svg("line", { class: "grid", x1: left, x2: right, y1: y(v), y2: y(v) }),
      text(left - 6, y(v) + 4, "end", yText(v)),
    ]),
    ...xTicks.flatMap((v) => [
      svg("line", { class: "grid", x1: x(v), x2: x(v), y1: top, y2: bottom + 4 }),
      text(Math.min(x(v), right + 10 - (show(v).length * letterWidth) / 2), bottom + 17, "middle", show(v)),
    ]),
    text(Math.min((left + right) / 2, right - widthOfText(xLabel) / 2), bottom + 35, "middle", xLabel, { class: "label" }),
    text(-middle, 11, "middle", shorten(chart.y.label ?? "", (bottom - top) / letterWidth), { class: "label", transform: "rotate(-90)" }),
  ];
}

function drawRule({ vertical, at, label = "" }, { left, right, top, bottom, x, y }) {
  if (!Number.isFinite(vertical ? x(at) : y(at))) return [];
  if (!vertical) {
    return [
      svg("line", { class: "rule", x1: left, x2: right, y1: y(at), y2: y(at) }),
      text(right - 4, y(at) + (y(at) < top + 16 ? 14 : -5), "end", label, { class: "label halo" }),
    ];
  }
  const side = x(at) > (left + right) / 2 ? -1 : 1;
  return [
    svg("line", { class: "rule", x1: x(at), x2: x(at), y1: top, y2: bottom }),
    text(x(at) + 5 * side, bottom - 6, side > 0 ? "start" : "end", label, { class: "label halo" }),
  ];
}

const visible = ([x, y]) => Number.isFinite(x + y);
const place = ([x, y]) => `${x.toFixed(1)} ${y.toFixed(1)}`;
const circle = ([x, y], r) => `M${place([x - r, y])}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
const through = (points) => points.filter(visible).map((p, i) => (i ? "L" : "M") + place(p)).join("");
const stepped = (points) => points.flatMap((p, i) => (i ? [[p[0], points[i - 1][1]], p] : [p]));

function drawSeries(s, { x, y }, radius) {
  const path = (d, classes = classesOf(s)) => svg("path", { class: classes, d });
  const points = s.x.map((v, i) => [x(v), y(s.y[i])]);
  const shifted = (dx, dy) => s.x.map((v, i) => (s.margin[i] === null ? [NaN, NaN] : [x(v + dx * s.margin[i]), y(s.y[i] + dy * s.margin[i])]));
  switch (s.mark) {
    case "dots": {
      const dots = path(points.filter(visible).map((p) => circle(p, radius)).join(""));
      const ends = s.margin ? shifted(1, 0) : [];
      return s.margin ? [path(shifted(-1, 0).map((p, i) => through([p, ends[i]])).join(""), s.tone), dots] : [dots];
    }
    case "steps":
      return [path(through(stepped(points)))];
    case "area":
      return [path(through([[points[0][0], y(0)], ...stepped(points)]))];
    default:
      return [...(s.margin ? [path(through([...shifted(0, 1), ...shifted(0, -1).reverse()]), `band ${s.tone}`)] : []), path(through(points))];
  }
}

function nearestPoint(chart, frame, atX, atY) {
  let nearest = { distance: 24 };
  for (const s of chart.series.filter((s) => s.mark !== "area")) {
    s.x.forEach((v, i) => {
      const distance = Math.hypot(frame.x(v) - atX, frame.y(s.y[i]) - atY);
      if (distance < nearest.distance) nearest = { distance, s, i };
    });
  }
  return nearest;
}

function addTip(plot, figure, chart, frame) {
  const hide = () => figure.querySelector(".tip")?.remove();
  plot.addEventListener("pointerleave", hide);
  plot.addEventListener("pointermove", (event) => {
    hide();
    const [box, outer] = [plot, figure].map((node) => node.getBoundingClientRect());
    const { s, i } = nearestPoint(chart, frame, event.clientX - box.left, event.clientY - box.top);
    if (!s) return;
    const lines = [
      s.labels?.[i] ?? s.name,
      `${chart.x.label ?? "x"}: ${show(tidy(s.x[i], 7))}`,
      !chart.y.names && `${chart.y.label ?? "value"}: ${show(tidy(s.y[i], 7))}`,
    ];
    const tip = figure.appendChild(html("div", { class: "tip" }, lines.filter(Boolean).join("\n")));
    tip.style.left = `${Math.min(event.clientX - outer.left + 12, outer.width - tip.offsetWidth)}px`;
    tip.style.top = `${event.clientY - outer.top - tip.offsetHeight - 8}px`;
  });
}
