// The values, each shaded by its change from the baseline or from the best of its row.

import { button, change, faint, firstOf, grouped, identityOf, make, page, section, skippable, styled, valueOf } from "./elements.js";
import { average } from "./fit.js";
import { numberIn } from "./plot.js";
import { data, entryDescriptions, entryKeys, keyLabel, nameOf, valueAt, valueLabel } from "./results.js";
/** @import {Table} from "./results.js" */
/** @import {Shown, ShownRow} from "./shown.js" */

const collator = new Intl.Collator("en", { numeric: true });
const columnsOnPaper = 6;
const acceptedEntries = new Set(data.changes.filter(({ accepted }) => accepted !== undefined).map(({ entry }) => entry));

/** @param {ShownRow} shown @param {number} column @param {boolean} isNarrow */
function valueCell({ row, columns, heats, reference }, column, isNarrow) {
  const entry = row.entries[column];
  if (entry === null || !columns.includes(column)) return make("td");
  const [, , , text, value, , remarks] = data.entries[entry];
  const [heat, shade, isUnproven, detail = ""] = heats[column];
  const verdict = detail.match(/, (worse|better|same|inconclusive)/)?.[1] ?? "";
  const isAccepted = verdict === "worse" && acceptedEntries.has(entry);
  const lines = [heat === "best" ? "★ best" : `${heat} ${verdict}`.trim(), isAccepted ? "accepted" : "", remarks].filter(Boolean);
  // A narrow column leaves the spread to the detail.
  const figure = isNarrow ? text.replace(/ ± \S+/, "") : text;
  const content = [make(column === reference && value !== null ? "b" : "span", {}, [figure]), ...lines.map((line) => make("small", {}, [line]))];
  const cell = make("td", { className: value === null ? "failed" : "" }, [button(content, () => change({ open: identityOf(entryKeys[entry]) }))]);
  if (shade === 0 || isAccepted) return cell;
  cell.className = "shaded";
  return styled(cell, { "--shade": shade > 0 ? "var(--blue)" : "var(--orange)", "--strength": `${0.1 + 0.14 * (Math.abs(shade) - Number(isUnproven))}` });
}

/** The facts that never differ along a row. */
const ofRows = new Set(data.facts.map(({ key }) => key).filter((key) => data.views[0].tables.every(({ rows }) => rows.every((row) =>
  new Set(row.entries.filter((_, column) => valueAt(row, column) !== null).map((entry) => valueOf(entryDescriptions[entry ?? 0], key))).size <= 1))));

/** The short facts that all its values share, such as a model's size. @param {ShownRow} shown */
function factsOfRow({ row, columns }) {
  const described = columns.filter((column) => valueAt(row, column) !== null).map((column) => entryDescriptions[row.entries[column] ?? 0]);
  const names = Object.values(row.keys).join(" ");
  return data.facts.flatMap(({ key }) => {
    const values = new Set(described.map((keys) => valueOf(keys, key) ?? ""));
    const [value] = values;
    const isShort = /^[^/\\]{1,12}$/.test(value ?? "") && Number.isNaN(Number(value));
    return values.size === 1 && isShort && !names.includes(value) && ofRows.has(key) ? [valueLabel(key, value)] : [];
  }).slice(0, 2);
}

/** @param {ShownRow} shown */
function rowHeading(shown) {
  const [first, ...others] = Object.entries(shown.row.keys);
  // A depth of 4096 need not stand beside the test "pp512 @ d4096".
  const telling = others.filter(([, value]) => value.length < 3 || !others.some(([, other]) => other !== value && other.endsWith(value)));
  const below = [nameOf(Object.fromEntries(telling), " · "), ...factsOfRow(shown)].filter(Boolean).join(" · ");
  return make("th", { scope: "row", className: "label" }, [make("span", {}, [first ? valueLabel(...first) : ""]), make("small", {}, [below])]);
}

/** Unless the reader has chosen, proven regressions come first. @param {Shown} shown @param {ShownRow[]} rows @param {string | null} order */
function inOrder({ view, hasBaseline }, rows, order) {
  if (order === null) {
    /** @param {ShownRow} row */
    const worst = ({ heats, columns }) => Math.min(0, ...columns.map((column) => (heats[column][2] ? 0 : heats[column][1])));
    return hasBaseline ? rows.toSorted((a, b) => worst(a) - worst(b)) : rows;
  }
  const direction = order.startsWith("-") ? -1 : 1;
  const column = rows[0].table.columns.findIndex((variant) => identityOf(view.variants[variant].keys) === order.slice(1));
  return rows.toSorted((a, b) => {
    if (column < 0) return direction * collator.compare(nameOf(a.row.keys), nameOf(b.row.keys));
    const [x, y] = [valueAt(a.row, column), valueAt(b.row, column)];
    return x === null || y === null ? Number(x === null) - Number(y === null) : direction * (x - y);
  });
}

/** @param {string} name @param {string} identity @param {string} text */
function sortingHeading(name, identity, text) {
  const order = page.view.get(name);
  const sorter = button([text], () => change({ [name]: `${order === `+${identity}` ? "-" : "+"}${identity}` }), "", `${name}-${identity}`);
  const ariaSort = { [`+${identity}`]: "ascending", [`-${identity}`]: "descending" }[order ?? ""] ?? null;
  return make("th", { scope: "col", className: identity ? "" : "label", ariaSort }, [sorter]);
}

/** Over the rows in which every column has a value, since leaving out a slow row would be a win. @param {Shown} shown @param {ShownRow[]} rows @param {number[]} columns */
function meansOf(shown, rows, columns) {
  const { metric, means, meansLabel, isWeighted } = rows[0].table;
  if (shown.isWhole) return { label: meansLabel, texts: means };
  const filled = columns.filter((column) => rows.some(({ row }) => valueAt(row, column) !== null));
  const complete = rows.filter(({ row }) => filled.every((column) => (valueAt(row, column) ?? 0) > 0));
  if (metric === null || isWeighted || rows.length < 2 || complete.length === 0) return { label: "", texts: [] };
  return {
    label: `geometric mean${complete.length < rows.length ? ` (${complete.length} of ${rows.length} rows)` : ""}`,
    texts: rows[0].row.entries.map((_, column) =>
      (filled.includes(column) ? numberIn(Math.exp(average(complete.map(({ row }) => Math.log(valueAt(row, column) ?? 1)))), metric) : "")),
  };
}

/** @param {Shown} shown @param {Table} table @param {ShownRow[]} rows @returns {Node[]} */
function tableOf(shown, table, rows) {
  const name = `sort.${identityOf(table.keys)}`;
  const used = new Set(rows.flatMap((row) => row.columns));
  const all = [...table.columns.keys()].filter((column) => used.has(column));
  const [first, more] = firstOf(name, inOrder(shown, rows, page.view.get(name)), Math.max(20, Math.ceil(400 / all.length)));
  const { label, texts } = meansOf(shown, rows, all);
  const step = page.isPrinting ? columnsOnPaper : all.length;
  const pieces = Array.from({ length: Math.ceil(all.length / step) }, (_, i) => all.slice(i * step, (i + 1) * step)).map((columns) => {
    const headings = columns.map((column) => {
      const { keys, colour } = shown.view.variants[table.columns[column]];
      return styled(sortingHeading(name, identityOf(keys), nameOf(keys) || table.metric?.name || "value"), { "border-color": colour });
    });
    const means = make("tr", { className: "means" }, [
      make("th", { scope: "row", className: "label" }, [make("span", {}, [label])]), ...columns.map((column) => make("td", {}, [texts[column] ?? ""])),
    ]);
    return make("div", { className: "scroller", id: `scroller-${name}-${columns[0]}` }, [make("table", {}, [
      make("thead", {}, [make("tr", {}, [sortingHeading(name, "", table.rowKeys.map(keyLabel).join(", ") || "Result"), ...headings])]),
      make("tbody", {}, first.map((row) => make("tr", {}, [rowHeading(row), ...columns.map((column) => valueCell(row, column, columns.length > 8 || window.innerWidth < 700))]))),
      ...(texts.some(Boolean) ? [make("tfoot", {}, [means])] : []),
    ])]);
  });
  const isWide = !page.isPrinting && 85 * all.length + Math.min(300, 0.36 * window.innerWidth) > window.innerWidth;
  const hint = isWide ? [faint(`It has ${all.length} columns: scroll sideways, or untick some among the filters.`)] : [];
  const { metric = "", ...others } = table.keys;
  return [make("h3", {}, [[nameOf(others), table.metric?.title ?? metric].filter(Boolean).join(" · ")]), ...hint, ...skippable("the table", pieces), ...more];
}

/** @param {Shown} shown */
export function tablesSection(shown) {
  const [first, more] = firstOf("tables", [...grouped(shown.rows, (row) => row.table)], 6);
  let legend = "";
  if (shown.view.tables.some((table) => table.competes)) legend = "Blue is the best of its row, and orange is behind it. ";
  if (shown.hasBaseline) legend = "Blue is better than the baseline, and orange is worse. ";
  const hint = faint(`${legend}${legend ? "A change marked ? may be noise. " : ""}Open a value for its runs.`);
  return section("tables", "Values", first.length === 0 ? [faint("No result matches.")] : [hint, ...first.flatMap(([table, rows]) => tableOf(shown, table, rows)), ...more]);
}

/** A table scrolls sideways within its own box, where no style can make its heading stick to the window. */
export function keepHeadingsInView() {
  for (const head of document.querySelectorAll("#tables thead")) {
    const { top, height } = /** @type {HTMLElement} */ (head.parentElement).getBoundingClientRect();
    const shift = page.isPrinting ? 0 : Math.max(0, Math.min(-top - 2, height - head.clientHeight - 40));
    styled(/** @type {HTMLElement} */ (head), { transform: `translateY(${shift}px)` });
  }
}
