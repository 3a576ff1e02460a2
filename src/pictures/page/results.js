// The data that report_page.cpp wrote, and how its parts are named.

import { loadData, valueOf } from "./elements.js";
/** @import {Keys} from "./elements.js" */
/** @import {Metric} from "./plot.js" */

/**
 * @typedef {[cell: number, output: number, facts: number, text: string, value: number | null, spread: number | null,
 *   remarks: string, rule: number | null, ofEachRun?: string[]]} Entry
 * @typedef {[round: number, pairing: number, status: string, started: string, machine: string, evidence?: string, log?: string]} Run
 * @typedef {{keys: Keys, command: string, runs: Run[], hasValues: boolean, hasFailed: boolean, fields?: Keys, chosen?: Keys, resources?: Keys}} Cell
 * @typedef {{name: string, unit: string, better: string, threshold: number, ownThreshold: number, hasKnownNoise: boolean, hasTimedOut: boolean, sag: number, isThrottled: boolean}} Rule
 * @typedef {[name: string, depth: number, start: number, width: number, growth: number]} Flame
 * @typedef {[text: string, shade: number, isUnproven: boolean, detail?: string]} Heat
 * @typedef {object} Row
 * @property {Keys} keys
 * @property {(number | null)[]} entries
 * @property {number[]} heats Against the baseline or the best.
 * @property {number[]} [pairs] Each entry against each: `pairs[reference * columns + other]`.
 * @property {string} [verdicts] In the same order, the first letter of each paired verdict, or a dash.
 * @property {boolean} isRanked
 * @typedef {{keys: Keys, rowKeys: string[], columnKeys: string[], columns: number[], rows: Row[], competes: boolean, metric: Metric | null,
 *   means: string[], meansLabel: string, isWeighted: boolean}} Table
 * @typedef {{keys: Keys, colour: string, isBaseline: boolean}} Variant
 * @typedef {{over: string, hasNamedPlaces: boolean, metric: Metric, points: number[]}} Panel Its points are an entry and its place, in turn.
 * @typedef {{keys: string[], hasAllPairs: boolean, tables: Table[], variants: Variant[], charts: {keys: Keys, panels: Panel[]}[],
 *   workload: string}} View
 * @typedef {object} Data
 * @property {View[]} views One for each choice of the keys that compete.
 * @property {Heat[]} heats
 * @property {Entry[]} entries
 * @property {Keys[]} keySets
 * @property {Rule[]} rules
 * @property {Cell[]} cells
 * @property {Record<string, Keys>} machines
 * @property {{key: string, isSize: boolean, values: string[]}[]} facts
 * @property {{keys: Keys, metric: Metric, values: number[][]}[]} measures
 * @property {{key: string, from: string, to: string, metric: string, verdict: string, splitKey: string, pairs: number[][]}[]} effects
 * @property {boolean} isGate
 * @property {boolean} isRanked
 * @property {[cell: number, status: string, evidence: string][]} newFailures
 * @property {{entry: number, verdict: string, label?: string, figure?: string, detail?: string, accepted?: string}[]} changes
 * @property {{entry: number, label: string, lines: string[], flames: Flame[], flamesBefore: Flame[]}[]} explanations
 * @property {string} by
 * @property {string} nothingIsRanked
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
    return /^(|[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?|on|off|yes|no|true|false|auto|none)$/i.test(text) ? `${keyLabel(key)}=${text}` : text;
  }).join(separator);
}

/** With `benchmark`. */
export const axisNames = new Set(data.cells.flatMap(({ keys }) => Object.keys(keys)));
const hasOneBenchmark = data.cells.every(({ keys }) => keys.benchmark === data.cells[0].keys.benchmark);

/** With the benchmark only if there are several, or if nothing else names it. @param {Keys} keys */
export function cellName(keys, separator = " ") {
  const others = Object.fromEntries(Object.entries(keys).filter(([key]) => key !== "benchmark"));
  return (hasOneBenchmark && nameOf(others, separator)) || nameOf(keys, separator);
}

/** @param {number} entry It must have a value. */
export const ruleOf = (entry) => data.rules[data.entries[entry][7] ?? 0];

/** @param {Row} row @param {number} column */
export const valueAt = (row, column) => data.entries[row.entries[column] ?? -1]?.[4] ?? null;

/** What the page says of an entry outside its table. @type {Map<number, string>} */
const findings = new Map(data.changes.map(({ entry, verdict, accepted, label = "" }) =>
  [entry, [label, verdict, { worse: "regressions", better: "improvements" }[verdict], accepted && `accepted ${accepted}`].join(" ")]));
for (const { entry, lines, flames, flamesBefore } of data.explanations) {
  findings.set(entry, [findings.get(entry), lines[0], lines[1], ...[...flames, ...flamesBefore].map(([name]) => name)].join(" "));
}

/** @type {string[]} */
const searchTexts = [];

/** All that the page shows of it. @param {number} entry */
export function searchText(entry) {
  const [cell, , , text, , , remarks] = data.entries[entry];
  return (searchTexts[entry] ??= [
    ...Object.entries(entryDescriptions[entry]).map(([key, value]) => `${key}=${value} ${valueLabel(key, value)}`), text, remarks, findings.get(entry),
    ...data.cells[cell].runs.filter((run) => run[2] !== "ok").map((run) => `failed ${run[2]} ${run[5]}`),
    ...data.newFailures.filter(([failed]) => failed === cell).map(([, status, evidence]) => `failed new failures ${status} ${evidence}`),
  ].join(" "));
}

/** The values that each key has, in the order of the tables. @type {Map<string, Set<string>>} */
export const keyValues = new Map();
for (const keys of entryKeys) {
  for (const [key, value] of Object.entries(keys)) keyValues.set(key, (keyValues.get(key) ?? new Set()).add(value));
}
for (const { key, values } of data.facts) keyValues.set(key, new Set(values));
