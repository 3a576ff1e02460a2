// The data that report_page.cpp wrote, and what the reader's choices leave of it. Every judgement arrives made.

import { identityOf, isFound, loadData, page, valueOf } from "./elements.js";
/** @import {Keys} from "./elements.js" */
/** @import {Metric} from "./plot.js" */

/**
 * @typedef {[cell: number, output: number, facts: number, text: string, value: number | null, spread: number | null,
 *   remarks: string, ofEachRun?: string[]]} Entry
 * @typedef {[round: number, pairing: number, status: string, started: string, machine: string, evidence?: string, log?: string]} Run
 * @typedef {{keys: Keys, command: string, runs: Run[]}} Cell
 * @typedef {[text: string, shade: number, isUnproven: boolean, detail?: string]} Heat
 * @typedef {object} Row
 * @property {Keys} keys
 * @property {(number | null)[]} entries
 * @property {number[]} heats Against the baseline or the best.
 * @property {number[]} [pairs] Each entry against each: `pairs[reference * columns + other]`.
 * @property {([ranking: number, merit: number] | null)[]} merits
 * @typedef {{keys: Keys, rowKeys: string[], columns: number[], rows: Row[], competes: boolean, metric: Metric | null,
 *   means: string[], meansLabel: string, isWeighted: boolean}} Table
 * @typedef {{keys: Keys, colour: string, isBaseline: boolean}} Variant
 * @typedef {{over: string, hasNamedPlaces: boolean, metric: Metric, points: number[]}} Panel Its points are an entry and its place, in turn.
 * @typedef {{keys: string[], hasAllPairs: boolean, tables: Table[], variants: Variant[], charts: {keys: Keys, panels: Panel[]}[],
 *   rankings: {metric: Metric, intervals: Record<number, number[]>}[]}} View
 * @typedef {object} Data
 * @property {View[]} views One for each choice of the keys that compete.
 * @property {Heat[]} heats
 * @property {Entry[]} entries
 * @property {Keys[]} keySets
 * @property {Cell[]} cells
 * @property {Record<string, Keys>} machines
 * @property {{key: string, isSize: boolean, values: string[]}[]} facts
 * @property {{keys: Keys, metric: Metric, values: number[][]}[]} measures
 * @property {{key: string, from: string, to: string, metric: string, verdict: string, splitKey: string, pairs: number[][]}[]} effects
 * @property {boolean} isGate
 * @property {boolean} isRanked
 * @property {[cell: number, status: string, evidence: string][]} newFailures
 * @property {{entry: number, verdict: string, label?: string, figure?: string}[]} changes
 * @property {{label: string, lines: string[], flames: [name: string, depth: number, start: number, width: number, growth: number][]}[]} explanations
 * @property {string} by
 * @property {Keys} labels
 * @property {string[]} notes
 * @property {string[]} warnings
 */

/** @type {Data} */
export const data = await loadData();

/** Those that name each entry. */
export const entryKeys = data.entries.map(([cell, output]) => ({ ...data.cells[cell].keys, ...data.keySets[output] }));
/** With its facts. */
export const entryDescriptions = data.entries.map(([, , facts], i) => ({ ...data.keySets[facts], ...entryKeys[i] }));

/** @param {string} key */
export const keyLabel = (key) => valueOf(data.labels, key) ?? key;
/** @param {string} key @param {string} value */
export const valueLabel = (key, value) => valueOf(data.labels, `${key}:${value}`) ?? value;

/** The values, with their key where they would say nothing alone. @param {Keys} keys */
export function nameOf(keys, separator = " ") {
  return Object.entries(keys).map(([key, value]) => {
    const text = valueLabel(key, value);
    return /^(|[-+\d.e]+|on|off|yes|no|true|false|auto|none)$/i.test(text) ? `${keyLabel(key)}=${text}` : text;
  }).join(separator);
}

/** @type {string[]} */
const searchTexts = [];
/** @param {number} entry */
const searchText = (entry) =>
  (searchTexts[entry] ??= Object.entries(entryDescriptions[entry]).map(([key, value]) => `${key}=${value} ${valueLabel(key, value)}`).join(" "));

/** The values that each key has, in the order of the tables. @type {Map<string, Set<string>>} */
export const keyValues = new Map();
for (const keys of entryKeys) {
  for (const [key, value] of Object.entries(keys)) keyValues.set(key, (keyValues.get(key) ?? new Set()).add(value));
}
for (const { key, values } of data.facts) keyValues.set(key, new Set(values));

/**
 * @typedef {{table: Table, row: Row, columns: number[], reference: number, heats: Heat[]}} ShownRow
 *   `columns` are those of its entries that pass, and `reference` is the one that they are set against, or -1.
 * @typedef {object} Shown
 * @property {View} view
 * @property {ShownRow[]} rows
 * @property {Map<number, [ShownRow, number]>} places By entry, its row and column.
 * @property {boolean} isWhole No filter is at work.
 * @property {boolean} hasBaseline
 * @property {string[]} gone What a link asks for that the results lack.
 */

/** A filter on a value that is gone is left out. @param {string[]} gone @returns {((entry: number) => boolean)[]} */
function filtersOfView(gone) {
  /** @type {((entry: number) => boolean)[]} */
  const filters = [];
  for (const [name, wanted] of page.view) {
    const key = name.slice(name.indexOf(".") + 1);
    if (name === "search") filters.push((entry) => isFound(searchText(entry)));
    if (name === "status") filters.push((entry) => data.cells[data.entries[entry][0]].runs.some((run) => run[2] === wanted));
    if (!name.startsWith("key.") && !name.startsWith("upto.")) continue;
    const values = [...(keyValues.get(key) ?? [])];
    const kept = new Set(name.startsWith("key.") ? [wanted] : values.slice(0, values.indexOf(wanted) + 1));
    if (values.includes(wanted) || (wanted === "" && values.length > 0)) filters.push((entry) => kept.has(valueOf(entryDescriptions[entry], key) ?? ""));
    else gone.push(`${key}=${wanted}`);
  }
  return filters;
}

/** @param {Row} row @param {number} column */
export const valueAt = (row, column) => data.entries[row.entries[column] ?? -1]?.[4] ?? null;

/** @param {Table} table @param {Row} row @param {number[]} columns @param {number} baseline Its column, or -1. @returns {ShownRow} */
function compared(table, row, columns, baseline) {
  const own = row.heats.map((heat) => data.heats[heat]);
  const withValues = columns.filter((column) => valueAt(row, column) !== null);
  const lacksNone = row.entries.every((_, column) => valueAt(row, column) === null || columns.includes(column));
  const pairs = row.pairs ?? [];
  /** @param {number} reference */
  const against = (reference) => row.entries.map((_, other) => data.heats[pairs[reference * row.entries.length + other]]);
  if (row.pairs && baseline >= 0) return { table, row, columns, reference: baseline, heats: against(baseline) };
  const best = own.findIndex(([text]) => text.startsWith("best"));
  if (!table.competes || lacksNone) return { table, row, columns, reference: best, heats: own };
  if (!row.pairs || !table.metric?.better || withValues.length < 2 || best < 0) {
    return { table, row, columns, reference: -1, heats: own.map(() => ["", 0, false]) };
  }
  const sign = table.metric.better === "higher" ? 1 : -1;
  const first = withValues.includes(best) ? best : withValues.reduce((a, b) => (sign * (valueAt(row, b) ?? 0) > sign * (valueAt(row, a) ?? 0) ? b : a));
  const heats = against(first);
  const isProven = withValues.every((other) => other === first || (heats[other][1] < 0 && !heats[other][2]));
  heats[first] = isProven ? ["best", 3, false, "the winner"] : ["best?", 3, true, "first, but not a proven winner"];
  return { table, row, columns, reference: first, heats };
}

/** @returns {Shown} */
export function select() {
  /** @type {string[]} */
  const gone = [];
  const competing = page.view.get("compete");
  const view = data.views.find(({ keys }) => keys.join() === competing) ?? data.views[0];
  if (competing !== null && view.keys.join() !== competing) gone.push(`columns by ${competing}`);
  const identities = view.variants.map(({ keys }) => identityOf(keys));
  const hidden = new Set(page.view.getAll("hide").map((identity) => identities.indexOf(identity)));
  const chosen = identities.indexOf(page.view.get("baseline") ?? "");
  if (page.view.has("baseline") && chosen < 0) gone.push(`the baseline ${page.view.get("baseline")}`);
  const filters = filtersOfView(gone);
  /** @type {Shown} */
  const shown = { view, rows: [], places: new Map(), gone, isWhole: filters.length + hidden.size === 0, hasBaseline: chosen >= 0 || view.variants.some((each) => each.isBaseline) };
  /** @param {number | null} entry */
  const passes = (entry) => entry !== null && filters.every((filter) => filter(entry));
  for (const table of view.tables) {
    const ticked = [...table.columns.keys()].filter((column) => !hidden.has(table.columns[column]));
    for (const row of table.rows) {
      // A failed run printed no facts, so it stays with the rest of its row.
      const passing = ticked.filter((column) => passes(row.entries[column]));
      const keepsFailures = passing.length > 0 && !page.view.has("search") && !page.view.has("status");
      const columns = ticked.filter((column) => passing.includes(column) || (keepsFailures && row.entries[column] !== null && valueAt(row, column) === null));
      if (columns.length === 0) continue;
      const result = compared(table, row, columns, table.columns.indexOf(chosen));
      if (chosen < 0 && shown.hasBaseline) result.reference = table.columns.findIndex((variant) => view.variants[variant].isBaseline);
      shown.rows.push(result);
      for (const column of columns) shown.places.set(row.entries[column] ?? -1, [result, column]);
    }
  }
  return shown;
}

/** @param {number[]} values */
export const average = (values) => values.reduce((a, b) => a + b, 0) / values.length;
