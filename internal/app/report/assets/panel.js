
const runTones = ["primary", "second"];
const heightsOf = (bars) => [...bars].map((letter) => (letter.charCodeAt(0) - 65) / 57);

// A run whose draws are all the same has a spike and no bars.
function makeThumbnail({ low, high, runs }) {
  const [width, base] = [96, 23.5];
  const shape = ({ bars, fixed }) => bars
    ? `M0 ${base}${heightsOf(bars).map((h) => `V${(base - 22 * h).toFixed(1)}h${width / bars.length}`).join("")}V${base}`
    : `M${high > low ? 1 + ((width - 2) * (fixed - low)) / (high - low) : width / 2} ${base}V1.5`;
  return svg("svg", { width, height: 24 }, ...runs.map((run, k) => svg("path", { class: `${run.bars ? "area" : "line"} ${runTones[k]}`, d: shape(run) })));
}

function histogramChart({ names, histograms, runNames = [], unit = "" }, row, withRanges) {
  const { low, high, runs } = histograms[row];
  const series = runs.map(({ bars, fixed }, k) => {
    const [tone, name] = [runTones[k], runNames[k]];
    if (!bars) return { mark: "line", tone, name: `${name ? `${name}: ` : ""}fixed at ${show(fixed)}`, x: [fixed, fixed], y: [0, 1] };
    const y = [...heightsOf(bars), 0];
    return { mark: "area", tone, name, y, x: y.map((_, i) => low + ((high - low) * i) / bars.length) };
  });
  const ranges = runs.flatMap(({ range }, k) => (withRanges && range
    ? [{ mark: "line", stroke: "dashed", tone: runTones[k], name: `range${runNames[k] ? ` in ${runNames[k]}` : ""}: ${show(range[0])} to ${show(range[1])}`, x: [range[0], ...range, range[1]], y: [0, 1.05 + k / 20, 1.05 + k / 20, 0] }]
    : []));
  return { title: names[row], x: { label: names[row] + unit }, y: { label: "relative density", hidden: true, include: [0, 1] }, series: [...series, ...ranges] };
}

// The panel says all that is known of the chosen row.
function makePanel(table, row) {
  const { names, notes, texts = [], remarks, partners, histograms, columns, leadsTo } = table.data;
  const line = (label, ...children) => html("p", {}, html("b", {}, `${label}: `), ...children);
  const link = ([other, note]) => html("span", { class: "link" }, button({}, () => table.reveal(other), names[other]), note && ` (${note})`);
  const companions = table.rows.sets.get(table.rows.leaderOf(row)).filter((other) => other !== row).map((other) => [other, tieOf(table.data, row, other)]);
  const lines = [
    ...texts.filter(({ values }) => values[row]).map(({ title, values }) => line(title, values[row])),
    ...(remarks?.[row] ?? []).map((remark) => html("p", {}, remark)),
    ...(companions.length ? [line(table.data.ties ? "Moves with" : "Same as", html("span", { class: "links" }, ...companions.map(link)))] : []),
    ...(partners?.[row] ? [line("Correlated with", html("span", { class: "links" }, ...partners[row].map(([other, r]) => link([other, signed(showPlaces(r, 2))]))))] : []),
    ...(leadsTo ? [html("p", {}, button({ class: "act" }, () => searchTable(leadsTo, names[row]), "Show its reactions"))] : []),
  ];
  if (!lines.length && !histograms) return [];
  // A narrow screen shows few columns, so the panel repeats the figures there.
  const figures = html("p", { class: "figures" }, columns.filter((column) => column.values[row] !== null).map((column) => `${column.title} ${textOf(column, row).join("")}`).join(" · "));
  const words = html("div", {}, html("h3", {}, notes?.[row] || names[row]), figures, ...lines);
  return histograms ? [makeHistogram(table, row), words] : [words];
}

function makeHistogram(table, row) {
  const figure = makeChart(histogramChart(table.data, row, table.showsRanges), 170);
  if (table.data.histograms[row].runs.some((run) => run.range)) {
    const toggle = () => {
      table.showsRanges = !table.showsRanges;
      table.choose(row);
    };
    figure.querySelector("h3").after(button({ class: "act", "aria-pressed": Boolean(table.showsRanges) }, toggle, "Exact range"));
  }
  return figure;
}

const signed = (text) => (text.startsWith("−") ? text : `+${text}`);

// Each row's tie to its leader is a ratio where the table folds, and otherwise a correlation.
function tieOf({ ties, folds }, row, other) {
  if (!ties) return "";
  if (folds) return `× ${show(tidy(ties[other] / ties[row], 3))}`;
  const product = ties[row] * ties[other];
  return (Math.abs(product) < 0.999 ? "about " : "") + signed(show(Math.sign(product)));
}
