
const rowsInView = 16;
const mostPrinted = 300;

// A table lays out only the rows in view, so that its length does not matter.
class Table {
  constructor(data, title) {
    this.data = data;
    this.rows = new Rows(data);
    this.rowHeight = data.notes ? 44 : 32;
    this.tally = html("output");
    this.body = html("div", { class: "rows", role: "rowgroup" });
    this.panel = html("div", { class: "panel" });
    this.scroller = html("div", { class: "scroller", role: "grid", tabindex: 0 }, this.makeHead(), this.body);
    this.scroller.addEventListener("scroll", () => this.drawRows());
    this.scroller.addEventListener("keydown", (event) => this.step(event));
    this.node = html("div", { class: "table" }, this.makeTools(title), this.scroller, this.panel);
    this.node.style.setProperty("--row", `${this.rowHeight}px`);
    this.node.style.setProperty("--thumbnail", data.histograms ? "96px" : " ");
    this.node.style.setProperty("--figures", data.columns.map((column) => `${widthOf(column)}ch`).join(" "));
    document.addEventListener("copy", (event) => this.copySelection(event));
    addEventListener("beforeprint", () => this.drawRows(true));
    addEventListener("afterprint", () => this.drawRows());
  }

  makeTools(title) {
    const label = `Search ${this.data.noun}s`;
    this.search = html("input", { type: "search", placeholder: label, "aria-label": label, title: "A word, or a list with commas or spaces" });
    this.search.addEventListener("input", () => this.find(this.search.value));
    this.chips = this.rows.tags.filter((tag) => tag.rows.size < this.rows.all.length).map((tag) => {
      const act = () => {
        this.rows.toggle(tag);
        this.update();
      };
      return Object.assign(button({ class: "chip" }, act, tag.label, html("span", {}, show(tag.rows.size))), { tag });
    });
    const sheet = () => this.rows.sheet([...this.rows.groups.values()].flat());
    return html("div", { class: "tools" }, this.search, ...this.chips, this.tally,
      button({ class: "act", title: "Copy these rows, to paste into a spreadsheet" }, () => copySheet(sheet()), "Copy"),
      button({ class: "act", title: "Save these rows" }, () => saveSheet(title, sheet()), "Save CSV"));
  }

  makeHead() {
    const heading = ({ title, hint = "", values }, side) => {
      const cell = html("div", { class: side, role: "columnheader" }, button({ title: `${title}: ${hint}` }, () => this.sort(cell, values), title));
      return cell;
    };
    return html("div", { class: "row head", role: "row" },
      heading({ title: "Name", hint: "click to sort, again to reverse, and again for the first order", values: this.data.names }, "left name"),
      this.data.histograms ? html("div", { class: "left thumbnail", role: "columnheader" }, "Draws") : "",
      ...this.data.columns.map((column) => heading(column, "")));
  }

  sort(cell, values) {
    const next = { null: "ascending", ascending: "descending" }[cell.getAttribute("aria-sort")];
    this.node.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
    if (next) cell.setAttribute("aria-sort", next);
    this.rows.sortBy(next ? values : null, next === "ascending" ? 1 : -1);
    this.update();
  }

  find(query) {
    this.rows.query = this.search.value = query;
    this.rows.unfolded.clear();
    this.rows.filter();
    this.update(this.rows.named(query.trim().toLowerCase()));
  }

  // update keeps the chosen row for as long as it matches.
  update(wanted = this.chosen) {
    const { matching, all, shown } = this.rows;
    this.chips.forEach((chip) => chip.setAttribute("aria-pressed", Boolean(chip.tag.pressed)));
    this.tally.textContent = `${show(matching.length)} of ${show(all.length)}`;
    this.scroller.scrollTop = 0;
    this.drawRows();
    this.choose(matching.includes(wanted) ? wanted : shown[0]?.row);
  }

  // reveal goes to any row, and drops whatever hides it.
  reveal(row) {
    if (!this.rows.matching.includes(row)) {
      this.rows.tags.forEach((tag) => (tag.pressed = false));
      this.find("");
    }
    const place = () => this.rows.shown.findIndex((shown) => shown.row === row);
    if (place() < 0) this.rows.fold(this.rows.leaderOf(row));
    this.drawRows();
    this.goTo(place());
  }

  step(event) {
    const at = this.rows.shown.findIndex(({ row }) => row === this.chosen) + { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!(at in this.rows.shown)) return;
    event.preventDefault();
    this.goTo(at);
  }

  goTo(at) {
    const { scrollTop, clientHeight } = this.scroller;
    this.scroller.scrollTop = Math.min(at * this.rowHeight, Math.max(scrollTop, (at + 1) * this.rowHeight + this.body.offsetTop - clientHeight));
    this.drawRows();
    this.choose(this.rows.shown[at].row);
  }

  // The rows are not drawn again, which would drop a selection of their text.
  choose(row) {
    this.chosen = row;
    for (const node of this.body.children) node.setAttribute("aria-selected", node.row === row);
    this.panel.replaceChildren(...(row === undefined ? [] : makePanel(this, row)));
    this.panel.querySelector("figure")?.draw();
  }

  copySelection(event) {
    const selection = getSelection();
    const rows = [...this.body.children].filter((node) => selection.containsNode(node, true)).map((node) => node.row);
    if (rows.length > 1) putSheet(event, this.rows.sheet(rows));
  }

  drawRows(forPrint) {
    const { shown } = this.rows;
    const first = forPrint ? 0 : Math.max(0, Math.floor(this.scroller.scrollTop / this.rowHeight) - rowsInView);
    const drawn = shown.slice(first, first + (forPrint ? mostPrinted : 3 * rowsInView));
    this.body.style.height = `${shown.length * this.rowHeight}px`;
    this.body.replaceChildren(...drawn.map((entry, i) => this.makeRow(entry, first + i)));
    if (forPrint && drawn.length < shown.length) this.body.append(html("p", {}, `and ${show(shown.length - drawn.length)} more rows; filter the table to print those`));
  }

  makeRow({ row, key, open, more, inner }, position) {
    const { names, notes, columns, histograms } = this.data;
    const cell = (classes, ...children) => html("div", { class: classes, role: "gridcell" }, ...children);
    const badges = this.rows.tags.filter((tag) => tag.tone && tag.rows.has(row)).map((tag) => html("span", { class: `badge ${tag.tone}` }, tag.label));
    const fold = () => {
      this.rows.fold(key);
      this.drawRows();
    };
    const folder = more ? button({ class: "fold", "aria-expanded": open, title: `${show(more)} more go with it` }, fold, `+${show(more)}`) : "";
    const node = html("div", { class: inner ? "row inner" : "row", role: "row", "aria-selected": row === this.chosen },
      cell("left name", html("div", {}, html("b", { title: names[row] }, names[row]), folder, ...badges), notes ? html("small", { title: notes[row] }, notes[row]) : ""),
      histograms ? cell("left thumbnail", makeThumbnail(histograms[row])) : "",
      ...columns.map((column) => {
        const [value, error] = textOf(column, row);
        return cell("", value, error ? html("small", {}, error) : "");
      }));
    node.style.top = `${position * this.rowHeight}px`;
    node.addEventListener("click", () => this.choose(row));
    return Object.assign(node, { row });
  }
}

function textOf({ values, errors, errorDigits, decimals, floor }, row) {
  const [value, error] = [values[row], errors?.[row]];
  if (value !== null && value < floor) return [`< ${show(floor)}`, ""];
  if (!error) return [showPlaces(value, decimals), ""];
  const places = Math.max(0, errorDigits - 1 - Math.floor(Math.log10(error)));
  return [showPlaces(value, places), ` ± ${showPlaces(error, places)}`];
}

// A column is as wide as its longest figure, in digits. Points and spaces are narrower.
function widthOf(column) {
  const width = (text) => text.length - 0.45 * (text.match(/[., ]/g)?.length ?? 0) + 0.3 * (text.match(/[−±<]/g)?.length ?? 0);
  const longest = column.values.reduce((most, _, row) => {
    const [value, error] = textOf(column, row);
    return Math.max(most, width(value) + 0.9 * width(error));
  }, 0);
  return Math.max(longest + 0.5, Math.min(12, Math.max(...column.title.split(" ").map((word) => word.length)) + 2));
}
