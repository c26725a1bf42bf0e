
// Rows holds what a table shows, apart from how: which rows, in what order.
class Rows {
  constructor(data) {
    this.data = data;
    this.all = data.names.map((_, row) => row);
    this.tags = (data.tags ?? []).filter((tag) => tag.rows).map((tag) => ({ ...tag, rows: new Set(tag.rows) }));
    this.ids = data.names.map((name) => name.toLowerCase());
    this.rowOf = new Map(this.ids.map((id, row) => [id, row]));
    const searched = (data.texts ?? []).filter((column) => column.searched);
    this.words = this.all.map((row) => [this.ids[row], data.notes?.[row] ?? "", ...searched.map((column) => column.values[row])].join("\n").toLowerCase());
    this.sets = new Map();
    this.all.forEach((row) => this.sets.get(this.leaderOf(row))?.push(row) ?? this.sets.set(this.leaderOf(row), [row]));
    this.unfolded = new Set();
    this.query = "";
    this.sortBy(null);
  }

  leaderOf(row) {
    return this.data.leaders?.[row] ?? row;
  }

  // Empty cells go last in either direction. With no values, the first order comes back.
  sortBy(values, sign) {
    const compare = values === this.data.names ? new Intl.Collator("en", { numeric: true }).compare : (a, b) => (a > b) - (a < b);
    this.order = values ? this.all.toSorted((a, b) => (values[a] === null) - (values[b] === null) || sign * compare(values[a], values[b]) || a - b) : this.all;
    this.filter();
  }

  // Tags of one kind exclude each other.
  toggle(tag) {
    this.tags.forEach((other) => other !== tag && other.kind && other.kind === tag.kind && (other.pressed = false));
    tag.pressed = !tag.pressed;
    this.filter();
  }

  // An id may carry SBML's prefix.
  named(word) {
    return this.rowOf.get(word) ?? this.rowOf.get(word.replace(/^[rg]_/, ""));
  }

  // A query is a phrase, some words that must all occur, or a list. In a list, an id finds only itself.
  matcher() {
    const query = this.query.trim().toLowerCase();
    const holds = (word) => (row) => this.words[row].includes(word) || row === this.named(word);
    if (this.all.some(holds(query))) return holds(query);
    const isList = /[,;\t\n]/.test(query);
    const items = query.split(isList ? /[,;\t\n]/ : " ").map((item) => item.trim()).filter(Boolean);
    const exact = new Set(items.map((item) => this.named(item)));
    const loose = items.filter((item) => this.named(item) === undefined).map(holds);
    if (!isList && loose.length === items.length) return (row) => loose.every((matches) => matches(row));
    return (row) => exact.has(row) || loose.some((matches) => matches(row));
  }

  // Of each folded group, the first row that matches stands for all that do.
  filter() {
    const [matches, pressed] = [this.matcher(), this.tags.filter((tag) => tag.pressed)];
    this.matching = this.order.filter((row) => matches(row) && pressed.every((tag) => tag.rows.has(row)));
    this.groups = new Map();
    for (const row of this.matching) {
      const key = this.data.folds ? this.leaderOf(row) : row;
      this.groups.get(key)?.push(row) ?? this.groups.set(key, [row]);
    }
    const isOpen = (key) => this.unfolded.has(key) !== Boolean(this.query.trim());
    this.shown = [...this.groups].flatMap(([key, rows]) => (isOpen(key) ? rows : rows.slice(0, 1)).map((row, i) => ({ row, key, open: isOpen(key), more: i ? 0 : rows.length - 1, inner: i > 0 })));
  }

  fold(key) {
    if (!this.unfolded.delete(key)) this.unfolded.add(key);
    this.filter();
  }

  // sheet gives rows as a spreadsheet takes them, under their headings.
  sheet(rows) {
    const { names, notes, texts = [], columns, folds } = this.data;
    const badges = this.tags.filter((tag) => tag.tone);
    const fields = [
      ["Name", (row) => names[row]],
      ...(notes ? [["Long name", (row) => notes[row]]] : []),
      ...columns.flatMap(({ title, values, errors }) => [[title, (row) => values[row]], ...(errors ? [[`${title}, standard error`, (row) => errors[row]]] : [])]),
      ...(badges.length ? [["Marks", (row) => badges.filter((tag) => tag.rows.has(row)).map((tag) => tag.label).join(", ")]] : []),
      ...(folds ? [["Group", (row) => names[this.leaderOf(row)]]] : []),
      ...texts.map(({ title, values }) => [title, (row) => values[row]]),
    ];
    return [fields.map(([title]) => title), ...rows.map((row) => fields.map(([, cell]) => cell(row)))];
  }
}
