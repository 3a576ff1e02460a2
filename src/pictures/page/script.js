// Arranges the data that page_data.cpp wrote. Every number arrives judged and put into words.

/**
 * @typedef {Record<string, string>} Keys
 * @typedef {[cell: number, text: string, value: number | null, metric?: string, values?: string]} Entry
 * @typedef {[round: number, status: string, started: string, machine: string, evidence?: string, log?: string]} Run
 * @typedef {{keys: Keys, command: string, runs: Run[]}} Cell
 * @typedef {{keys: Keys, entries: (number | null)[], winner?: string}} Row
 * @typedef {{title: string, keys: Keys, rowKeys: string[], columns: {label: string, keys: Keys}[], rows: Row[],
 *   means?: string[], meansLabel?: string}} Sheet
 * @typedef {{text: string, figure: string, entry?: number | null, cell?: number, filter?: Keys, status?: string}} Item
 * @typedef {object} Data
 * @property {string} tone
 * @property {string} legend
 * @property {string[]} notes
 * @property {string[]} warnings
 * @property {{title: string, tone: string, count: number, items: Item[]}[]} highlights
 * @property {Sheet} heatmap
 * @property {Sheet[]} tables
 * @property {Entry[]} entries
 * @property {{label: string, heats: number[], changes: (number | null)[]}[]} views One for each baseline. An entry has three
 *   words in `heats` (text, detail, colours), and its change in percent, if it shows one.
 * @property {string[]} words
 * @property {Cell[]} cells
 * @property {Record<string, Keys>} machines
 * @property {{keys: Keys, svg: string}[]} charts
 * @property {number} chartsLeftOut
 */

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @returns {Promise<Data>} */
async function load() {
  const text = byId("data").textContent ?? "";
  if (text.startsWith("{")) return JSON.parse(text);
  const bytes = Uint8Array.from(atob(text), (c) => c.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

const data = await load();
const dialog = /** @type {HTMLDialogElement} */ (byId("detail"));
const collator = new Intl.Collator("en", { numeric: true });

// The view lives in the URL's fragment: key.NAME, status, baseline, sort.SHEET, and entry or cell for the open detail.
let view = new URLSearchParams(location.hash.slice(1));
/** How many items each long list has been opened to. @type {Map<string, number>} */
const opened = new Map();
let printing = false;

/**
 * Children that are strings become text, never markup.
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Partial<HTMLElementTagNameMap[T]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[T]}
 */
function make(tag, properties = {}, children = []) {
  const element = Object.assign(document.createElement(tag), properties);
  for (const child of children) element.append(child);
  return element;
}

/** @param {(Node | string)[]} children @param {() => void} onclick */
const button = (children, onclick, className = "") => make("button", { type: "button", onclick, className }, children);

/** @param {Keys} keys */
const label = (keys) => Object.entries(keys).map(([key, value]) => `${key}=${value}`).join(" ");

/** @param {Keys} keys @param {string} key */
const valueOf = (keys, key) => (Object.hasOwn(keys, key) ? keys[key] : undefined);

/** @param {Record<string, string | null>} changes */
function change(changes) {
  for (const [name, value] of Object.entries(changes)) {
    if (value === null) view.delete(name);
    else view.set(name, value);
  }
  history.pushState(null, "", `#${view}`);
  // Opening a detail leaves the page as it is, so that the focus can return to the cell.
  if (Object.keys(changes).every((name) => name === "entry" || name === "cell")) showDetail();
  else render();
}

/** A filter holds for what lacks its key, unless that key is among those `required`. @param {Keys} keys @param {string[]} required */
function passes(keys, required = []) {
  for (const [name, wanted] of view) {
    if (!name.startsWith("key.")) continue;
    const key = name.slice("key.".length);
    const value = valueOf(keys, key);
    if (value === undefined && !required.includes(key)) continue;
    if (value !== wanted) return false;
  }
  return true;
}

/** @param {Cell} cell */
const hasWantedStatus = (cell) => !view.has("status") || cell.runs.some((run) => run[1] === view.get("status"));

/** @param {number} entry */
function heatOf(entry) {
  const { heats, changes } = data.views[Number(view.get("baseline"))] ?? data.views[0];
  const [text, detail, colours] = heats.slice(3 * entry, 3 * entry + 3).map((word) => data.words[word]);
  const [background, color] = colours.split(" ");
  return { text, detail, background, color, percent: changes[entry] };
}

/**
 * The start of a long list, and a button for more. A page with every row of a large sweep would be slow.
 * @template T
 * @param {string} name @param {T[]} items @param {number} step
 * @returns {[T[], Node[]]}
 */
function firstOf(name, items, step) {
  const count = printing ? items.length : (opened.get(name) ?? step);
  const more = button([`Show more (${count} of ${items.length} shown)`], () => {
    opened.set(name, count * 4);
    render();
  }, "plain-button");
  more.id = `more-${name}`;
  return [items.slice(0, count), items.length > count ? [more] : []];
}

/** Rows without a value come last, in either direction. @param {Sheet} sheet @param {Row[]} rows @param {string} order */
function sorted(sheet, rows, order) {
  const [column, direction] = order.split(":").map(Number);
  const key = sheet.rowKeys[column];
  /** @param {Row} row */
  const number = (row) => {
    const entry = row.entries[column - sheet.rowKeys.length] ?? null;
    if (entry === null) return null;
    const value = data.entries[entry][2];
    if (sheet !== data.heatmap) return value;
    return heatOf(entry).percent ?? value;
  };
  const places = rows.map((row) => ({ row, number: key === undefined ? number(row) : 0, text: valueOf(row.keys, key) ?? "" }));
  places.sort((a, b) => {
    if (a.number === null || b.number === null) return Number(a.number === null) - Number(b.number === null);
    return direction * (a.number - b.number || collator.compare(a.text, b.text));
  });
  return places.map(({ row }) => row);
}

/** @param {string} name @param {number} column @param {string} text @param {string} className */
function sortingHeading(name, column, text, className) {
  const order = view.get(`sort.${name}`);
  const sorter = button([text], () => change({ [`sort.${name}`]: `${column}:${order === `${column}:1` ? -1 : 1}` }));
  sorter.id = `sort-${name}-${column}`;
  let ariaSort = null;
  if (order === `${column}:1`) ariaSort = "ascending";
  if (order === `${column}:-1`) ariaSort = "descending";
  return make("th", { scope: "col", className, ariaSort }, [sorter]);
}

/** @param {number | null} entry @param {boolean} coloured */
function entryCell(entry, coloured) {
  if (entry === null) return make("td");
  const heat = heatOf(entry);
  const text = data.entries[entry][1];
  const content = coloured ? [heat.text] : [text, make("small", {}, [heat.detail.replace(", as logged", "")])];
  const cell = make("td", { title: coloured ? `${text}\n${heat.detail}` : "" }, [button(content, () => change({ entry: `${entry}` }))]);
  if (coloured) Object.assign(cell.style, { background: heat.background, color: heat.color });
  return cell;
}

/** Nothing if the filters leave nothing of it. @param {Sheet} sheet @param {string} name @returns {Node[]} */
function renderSheet(sheet, name) {
  const columns = [...sheet.columns.keys()].filter((i) => passes(sheet.columns[i].keys));
  /** @param {number | null} entry */
  const isWanted = (entry) => entry !== null && hasWantedStatus(data.cells[data.entries[entry][0]]);
  let rows = sheet.rows.filter((row) => passes(row.keys, sheet.rowKeys) && columns.some((i) => isWanted(row.entries[i])));
  if (!passes(sheet.keys) || rows.length === 0) return [];
  const order = view.get(`sort.${name}`);
  if (order !== null) rows = sorted(sheet, rows, order);

  const isOriginal = !view.has("baseline");
  const hasWinners = isOriginal && rows.some((row) => row.winner);
  const [shown, more] = firstOf(name, rows, Math.max(20, Math.ceil(600 / (columns.length + sheet.rowKeys.length))));
  const table = make("table", {}, [
    make("thead", {}, [make("tr", {}, [
      ...sheet.rowKeys.map((key, i) => sortingHeading(name, i, key, "label")),
      ...(hasWinners ? [make("th", { scope: "col", className: "label" }, ["Winner"])] : []),
      ...columns.map((i) => sortingHeading(name, sheet.rowKeys.length + i, sheet.columns[i].label, "")),
    ])]),
    make("tbody", {}, shown.map((row) => make("tr", {}, [
      ...sheet.rowKeys.map((key) => make("th", { scope: "row", className: "label" }, [make("span", {}, [valueOf(row.keys, key) ?? ""])])),
      ...(hasWinners ? [make("td", { className: "label" }, [make("span", {}, [row.winner ?? ""])])] : []),
      ...columns.map((i) => entryCell(row.entries[i], sheet === data.heatmap)),
    ]))),
  ]);
  // The means are of all rows, so they would mislead below some of them.
  if (sheet.means?.length && sheet.rowKeys.length > 0 && isOriginal && rows.length === sheet.rows.length) {
    table.append(make("tfoot", {}, [make("tr", {}, [
      make("th", { className: "label", colSpan: sheet.rowKeys.length + Number(hasWinners) }, [sheet.meansLabel ?? ""]),
      ...columns.map((i) => make("td", {}, [sheet.means?.[i] ?? ""])),
    ])]));
  }
  return [make("div", { className: "scroller" }, [table]), ...more];
}

/** @param {string} id @param {string} title @param {(Node | string)[]} content */
function fill(id, title, content) {
  byId(id).replaceChildren(...(content.length > 0 ? [make("h2", {}, [title]), ...content] : []));
}

function renderFailures() {
  const keys = [...new Set(data.cells.flatMap((cell) => Object.keys(cell.keys)))];
  const failed = [...data.cells.entries()].filter(([, cell]) =>
    cell.runs.some((run) => run[1] !== "ok") && passes(cell.keys, keys) && hasWantedStatus(cell));
  const [shown, more] = firstOf("failures", failed, 12);
  const items = shown.map(([position, cell]) => {
    const [, status, , , evidence = ""] = cell.runs.findLast((run) => run[1] !== "ok") ?? cell.runs[0];
    const name = button([make("b", { className: "bad" }, [status]), " ", label(cell.keys)], () => change({ cell: `${position}` }));
    return make("li", {}, [name, make("pre", {}, [evidence])]);
  });
  fill("failures", `Failed cells (${failed.length})`, failed.length > 0 ? [make("ul", {}, items), ...more] : []);
}

function renderCharts() {
  const [shown, more] = firstOf("charts", data.charts.filter((chart) => passes(chart.keys)), 6);
  // furlong drew these, and escaped the text in them.
  const figures = shown.map((chart) => make("figure", { innerHTML: chart.svg }));
  const rest = data.chartsLeftOut > 0 ? [make("p", { className: "faint" }, [`${data.chartsLeftOut} more charts are left out; select them with --only.`])] : [];
  fill("charts", "Charts", [...(figures.length > 0 ? [make("div", {}, figures)] : []), ...more, ...rest]);
}

function showDetail() {
  const entry = view.has("entry") ? data.entries[Number(view.get("entry"))] : undefined;
  const cell = data.cells[entry ? entry[0] : Number(view.get("cell") ?? -1)];
  if (!cell) return dialog.close();
  /** @param {string} title @param {string | undefined} text */
  const part = (title, text) => (text ? [make("h3", {}, [title]), make("pre", {}, [text])] : []);
  const machines = [...new Set(cell.runs.map((run) => run[3]))].map((id) => Object.entries(data.machines[id] ?? {}));
  const runs = cell.runs.map(([round, status, started, , evidence, log]) =>
    [`round ${round}  ${status}  ${started}  ${log ?? ""}`, evidence].filter(Boolean).join("\n"));
  dialog.replaceChildren(
    button(["Close"], () => dialog.close(), "plain-button"),
    make("h2", {}, [label(cell.keys)]),
    ...(entry?.[3] ? part(entry[3], [entry[1], heatOf(Number(view.get("entry"))).detail].join("\n")) : []),
    ...part("The value of each run", entry?.[4]),
    ...part("Command", cell.command),
    ...part("Runs", runs.join("\n")),
    ...part("Machine", machines.map((facts) => facts.map((fact) => fact.join(": ")).join("\n")).join("\n\n")),
  );
  if (!dialog.open) dialog.showModal();
}

function render() {
  const focused = document.activeElement?.id;
  for (const select of byId("controls").querySelectorAll("select")) {
    select.selectedIndex = view.has(select.name) ? Math.max(0, [...select.options].findLastIndex((o) => o.value === view.get(select.name))) : 0;
  }
  const heatmap = renderSheet(data.heatmap, "heatmap");
  const tables = data.tables.flatMap((table, i) => {
    const content = renderSheet(table, `${i}`);
    return content.length > 0 ? [make("h3", {}, [table.title]), ...content] : [];
  });
  const title = view.has("baseline") ? data.views[Number(view.get("baseline"))]?.label : undefined;
  const legend = make("p", { className: "faint" }, [`Blue is better, and orange worse. ${data.legend} Open a cell for its runs.`]);
  if (heatmap.length > 0) heatmap.unshift(legend);
  const nothingMatches = heatmap.length === 0 && tables.length === 0;
  fill("heatmap", title ?? data.heatmap.title, nothingMatches ? ["No result matches."] : heatmap);
  fill("tables", "Values", tables);
  renderFailures();
  renderCharts();
  showDetail();
  if (focused && document.activeElement === document.body) document.getElementById(focused)?.focus();
}

/** The first option stands for no choice. @param {string} name @param {string} title @param {[string, string][]} options */
function chooser(name, title, options) {
  const select = make("select", { name }, options.map(([value, text]) => make("option", { value }, [text])));
  select.onchange = () => change({ [name]: select.selectedIndex === 0 ? null : select.value });
  return make("label", {}, [title, select]);
}

/** @param {Record<string, string>} settings */
function restart(settings) {
  view = new URLSearchParams();
  change({ status: null, ...settings });
}

function renderControls() {
  /** @type {Map<string, Set<string>>} */
  const values = new Map();
  for (const sheet of data.tables) {
    for (const { keys } of [...sheet.rows, ...sheet.columns, sheet]) {
      for (const [key, value] of Object.entries(keys)) values.set(key, (values.get(key) ?? new Set()).add(value));
    }
  }
  /** @param {string} name @param {string} title @param {Set<string>} choices */
  const filter = (name, title, choices) => choices.size < 2 ? []
    : [chooser(name, title, [["", "all"], ...[...choices].map((v) => /** @type {[string, string]} */ ([v, v]))])];
  byId("controls").append(
    ...[...values].flatMap(([key, choices]) => filter(`key.${key}`, key, choices)),
    ...filter("status", "status", new Set(data.cells.flatMap((cell) => cell.runs.map((run) => run[1])))),
    ...(data.views.length > 1 ? [chooser("baseline", "baseline", data.views.map((v, i) => [`${i}`, v.label]))] : []),
    button(["Reset"], () => restart({}), "plain-button"),
  );
}

/** @param {Item} item */
function follow({ entry, cell, filter, status }) {
  if (typeof entry === "number") return change({ entry: `${entry}` });
  if (cell !== undefined) return change({ cell: `${cell}` });
  const keys = Object.entries(filter ?? {}).map(([key, value]) => [`key.${key}`, value]);
  restart({ ...Object.fromEntries(keys), ...(status ? { status } : {}) });
}

function renderOnce() {
  byId("headline").className = data.tone;
  byId("highlights").append(...data.highlights.map(({ title, tone, count, items }) => make("article", {}, [
    make("h2", { className: tone }, [title]),
    make("ul", {}, items.map((item) => make("li", {}, [button([make("span", {}, [item.text]), make("b", {}, [item.figure])], () => follow(item))]))),
    count > items.length ? `and ${count - items.length} more` : "",
  ])));
  byId("highlights").after(...data.warnings.map((text) => make("p", { className: "bad" }, [`⚠ ${text}`])));
  fill("notes", "Notes", data.notes.map((text) => make("p", { className: "faint" }, [text])));
  renderControls();
}

dialog.onclose = () => {
  if (!dialog.open && (view.has("entry") || view.has("cell"))) change({ entry: null, cell: null });
};
window.onpopstate = () => {
  view = new URLSearchParams(location.hash.slice(1));
  render();
};
window.onbeforeprint = window.onafterprint = (event) => {
  printing = event.type === "beforeprint";
  render();
};
renderOnce();
render();
