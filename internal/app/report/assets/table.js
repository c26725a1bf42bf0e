
const rowHeight = 32;
const rowsInView = 16;
const runTones = ["primary", "second"];
const heightsOf = (bars) => [...bars].map((letter) => (letter.charCodeAt(0) - 65) / 57);

// A table lays out only the rows in view, so that its length does not matter.
class Table {
  constructor(data) {
    this.data = data;
    this.tags = (data.tags ?? []).filter((tag) => tag.rows).map((tag) => ({ ...tag, rows: new Set(tag.rows) }));
    this.searchable = data.names.map((name) => name.toLowerCase());
    this.order = data.names.map((_, row) => row);
    this.query = "";
    this.tally = html("output");
    this.rows = html("div", { class: "rows", role: "rowgroup" });
    this.panel = html("div", { class: "panel" });
    this.scroller = html("div", { class: "scroller", role: "grid", tabindex: 0 }, this.makeHead(), this.rows);
    this.scroller.addEventListener("scroll", () => this.drawRows());
    this.scroller.addEventListener("keydown", (event) => this.step(event));
    this.node = html("div", { class: "table" }, this.makeTools(), this.scroller, data.histograms ? this.panel : "");
    const widths = data.columns.map((column) => (column.errors ? 1.6 : 1));
    this.node.style.setProperty("--columns", `2.2fr ${data.histograms ? "128px" : ""} ${widths.map((w) => `${w}fr`).join(" ")}`);
    this.node.style.setProperty("--least", `${330 + 85 * widths.reduce((a, b) => a + b, 0)}px`);
  }

  makeTools() {
    const label = `Search ${this.data.noun}s`;
    const search = html("input", { type: "search", placeholder: label, "aria-label": label });
    search.addEventListener("input", () => {
      this.query = search.value.trim().toLowerCase();
      this.filter();
    });
    const chips = this.tags.filter((tag) => tag.rows.size < this.order.length).map((tag) => {
      const chip = html("button", { "aria-pressed": false }, tag.label, html("span", {}, show(tag.rows.size)));
      chip.addEventListener("click", () => {
        chip.setAttribute("aria-pressed", (tag.pressed = !tag.pressed));
        this.filter();
      });
      return chip;
    });
    return html("div", { class: "tools" }, search, ...chips, this.tally);
  }

  makeHead() {
    const heading = ({ title, hint = "", values }, side) => {
      const cell = html("div", { class: side, role: "columnheader" }, html("button", { title: hint }, title));
      cell.addEventListener("click", () => this.sort(cell, values));
      return cell;
    };
    return html("div", { class: "row head", role: "row" },
      heading({ title: "Name", values: this.data.names }, "left"),
      this.data.histograms ? html("div", { class: "left", role: "columnheader" }, "Distribution") : "",
      ...this.data.columns.map((column) => heading(column, "")));
  }

  // Empty cells go last in either direction.
  sort(cell, values) {
    const sign = cell.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    this.node.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
    cell.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const compare = values === this.data.names ? new Intl.Collator("en", { numeric: true }).compare : (a, b) => (a > b) - (a < b);
    this.order.sort((a, b) => (values[a] === null) - (values[b] === null) || sign * compare(values[a], values[b]) || a - b);
    this.filter();
  }

  filter() {
    const pressed = this.tags.filter((tag) => tag.pressed);
    this.shown = this.order.filter((row) => this.searchable[row].includes(this.query) && pressed.every((tag) => tag.rows.has(row)));
    this.tally.textContent = `${show(this.shown.length)} of ${show(this.order.length)}`;
    this.rows.style.height = `${this.shown.length * rowHeight}px`;
    this.scroller.scrollTop = 0;
    this.choose(this.shown.find((row) => this.searchable[row] === this.query) ?? this.shown[0]);
  }

  step(event) {
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const at = this.shown.indexOf(this.chosen) + by;
    if (!(at in this.shown)) return;
    event.preventDefault();
    const { scrollTop, clientHeight } = this.scroller;
    this.scroller.scrollTop = Math.min(at * rowHeight, Math.max(scrollTop, (at + 2) * rowHeight + 2 - clientHeight));
    this.choose(this.shown[at]);
  }

  choose(row) {
    this.chosen = row;
    this.drawRows();
    this.panel.replaceChildren();
    if (row !== undefined && this.data.histograms) this.drawPanel(row);
  }

  drawRows() {
    const first = Math.max(0, Math.floor(this.scroller.scrollTop / rowHeight) - rowsInView);
    const rows = this.shown.slice(first, first + 3 * rowsInView);
    this.rows.replaceChildren(...rows.map((row, i) => this.makeRow(row, first + i)));
  }

  makeRow(row, position) {
    const { names, columns, histograms } = this.data;
    const cell = (classes, ...children) => html("div", { class: classes, role: "gridcell" }, ...children);
    const badges = this.tags.filter((tag) => tag.tone && tag.rows.has(row)).map((tag) => html("span", { class: `badge ${tag.tone}` }, tag.label));
    const node = html("div", { class: "row", role: "row", "aria-selected": Boolean(histograms) && row === this.chosen },
      cell("left name", html("span", { title: names[row] }, names[row]), ...badges),
      histograms ? cell("left", makeThumbnail(histograms[row])) : "",
      ...columns.map((column) => cell("", ...contentOf(column, row))));
    node.style.top = `${position * rowHeight}px`;
    node.addEventListener("click", () => this.choose(row));
    return node;
  }

  drawPanel(row) {
    const { low, high, bars } = this.data.histograms[row];
    const series = (bars ?? []).map((run, k) => {
      const y = [...heightsOf(run), 0];
      return { mark: "area", tone: runTones[k], name: bars.length > 1 && "AB"[k], y, x: y.map((_, i) => low + ((high - low) * i) / run.length) };
    });
    const rules = bars ? [] : [{ vertical: true, at: low, label: `fixed at ${show(low)}` }];
    const chart = makeChart({ title: this.data.names[row], x: {}, y: { hidden: true, include: [0, 1] }, series, rules }, 140);
    const remarks = (this.data.remarks[row] ?? []).map((remark) => html("p", {}, remark));
    this.panel.append(chart, html("div", {}, ...remarks));
    chart.draw();
  }
}

function contentOf({ values, errors, errorDigits, decimals, floor }, row) {
  const [value, error] = [values[row], errors?.[row]];
  if (value !== null && value < floor) return [`< ${show(floor)}`];
  if (!error) return [showPlaces(value, decimals)];
  const places = Math.max(0, errorDigits - 1 - Math.floor(Math.log10(error)));
  return [showPlaces(value, places), html("small", {}, ` ± ${showPlaces(error, places)}`)];
}

function makeThumbnail({ bars }) {
  const outline = (run) => `M0 23.5${heightsOf(run).map((h) => `V${(23.5 - 22 * h).toFixed(1)}h${128 / run.length}`).join("")}V23.5`;
  return svg("svg", { width: 128, height: 24 }, ...(bars ?? []).map((run, k) => svg("path", { class: `area ${runTones[k]}`, d: outline(run) })));
}
