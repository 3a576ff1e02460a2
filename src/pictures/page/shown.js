// What the reader's choices leave of a report's data.

import { grouped, identityOf, isFound, page, valueOf } from "./elements.js";
import { findParting } from "./meetings.js";
import { leadKind, rankingsOf, rivalValues, standingOf } from "./ranking.js";
import { axisNames, data, entryDescriptions, keyValues, ruleOf, searchText, valueAt } from "./results.js";
/** @import {Keys} from "./elements.js" */
/** @import {Placed, Ranking} from "./ranking.js" */
/** @import {Cell, Heat, Row, Table, View} from "./results.js" */

/**
 * @typedef {{table: Table, row: Row, columns: number[], reference: number, heats: Heat[]}} ShownRow
 *   `columns` are those of its entries that pass, and `reference` is the one that they are set against, or -1.
 * @typedef {object} Shown
 * @property {View} view
 * @property {ShownRow[]} rows
 * @property {Map<number, [ShownRow, number]>} places By entry, its row and column.
 * @property {Cell[]} cells Those that the ticks and the filters on axes keep.
 * @property {Placed[]} contested The values that enter a ranking.
 * @property {Ranking[]} rankings
 * @property {boolean} isWhole No filter is at work.
 * @property {boolean} hasBaseline
 * @property {string[]} gone What a link asks for that the results lack.
 * @typedef {{key: string, keeps: (keys: Keys) => boolean}} KeyFilter
 */

/** A filter on a value that is gone is left out. @param {string[]} gone @returns {KeyFilter[]} */
const keyFilters = (gone) => [...page.view].flatMap(([name, wanted]) => {
  if (!name.startsWith("key.") && !name.startsWith("upto.")) return [];
  const key = name.slice(name.indexOf(".") + 1);
  const values = [...(keyValues.get(key) ?? [])];
  const kept = new Set(name.startsWith("key.") ? [wanted] : values.slice(0, values.indexOf(wanted) + 1));
  if (values.includes(wanted) || (wanted === "" && values.length > 0)) return [{ key, keeps: (/** @type {Keys} */ keys) => kept.has(valueOf(keys, key) ?? "") }];
  gone.push(`${key}=${wanted}`);
  return [];
});

/**
 * A failed run printed no facts. It stays with the values of its row, unless the fact is one of columns and its own
 * column never has it.
 * @param {Table} table @param {KeyFilter} filter @returns {(row: Row, column: number) => boolean}
 */
function filterOfTable(table, { key, keeps }) {
  const passing = new Map(table.rows.map((row) =>
    [row, row.entries.map((entry, column) => (valueAt(row, column) === null ? null : keeps(entryDescriptions[entry ?? 0])))]));
  const isOfColumns = [...passing.values()].some((row) => row.includes(true) && row.includes(false));
  const passesSomewhere = table.columns.map((_, column) => [...passing.values()].some((row) => row[column]));
  return (row, column) => {
    const [own, keys] = [passing.get(row) ?? [], entryDescriptions[row.entries[column] ?? 0]];
    if (own[column] !== null || axisNames.has(key) || Object.hasOwn(keys, key)) return keeps(keys);
    return own.includes(true) && (!isOfColumns || passesSomewhere[column]);
  };
}

/** @param {ShownRow} shown */
const valuesIn = ({ table, row, columns }) => columns.filter((column) => valueAt(row, column) !== null).map((column) => ({ table, row, column }));

/** @param {Row} row @param {number} reference */
const heatsAgainst = (row, reference) => row.entries.map((_, other) => data.heats[row.pairs?.[reference * row.entries.length + other] ?? -1] ?? ["", 0, false]);

/** Sets each row against the best of what is left of it. @param {ShownRow[]} rows Of one table. */
function findLeads(rows) {
  const values = rivalValues(rows.flatMap(valuesIn), ({ column }) => column);
  const joined = grouped(findParting(values).joinedRows.entries(), ([, number]) => number);
  const parted = new Set([...joined.values()].map((members) => [...new Set(members.map(([i]) => values[i].placed.row))]).filter((own) => own.length > 1).flat());
  for (const shown of rows) {
    const { row } = shown;
    const columns = valuesIn(shown).map(({ column }) => column);
    const [rule, ...others] = columns.map((column) => ruleOf(row.entries[column] ?? 0));
    if (!rule?.better || others.some(({ name, unit }) => name !== rule.name || unit !== rule.unit) || shown.columns.length < 2 || parted.has(row)) {
      Object.assign(shown, { reference: -1, heats: row.entries.map(() => ["", 0, false]) });
      continue;
    }
    columns.sort((a, b) => ((valueAt(row, a) ?? 0) - (valueAt(row, b) ?? 0)) * (rule.better === "higher" ? -1 : 1));
    const first = columns.find((column) => !columns.some((rival) => rival !== column && standingOf(row, rival, column) === "beaten")) ?? columns[0];
    const wins = columns.length > 1 && leadKind(columns.filter((column) => column !== first).map((column) => standingOf(row, first, column))) === "winner";
    Object.assign(shown, { reference: first, heats: heatsAgainst(row, first).with(first, wins ? ["best", 3, false] : ["best?", 1, true]) });
  }
}

/** @param {Shown} shown @param {Table} table @param {ShownRow[]} rows @param {number} baseline The variant that the reader chose, or -1. */
function compareRows(shown, table, rows, baseline) {
  const column = table.columns.indexOf(baseline);
  if (column >= 0 && rows.every(({ row }) => row.pairs)) {
    for (const each of rows) Object.assign(each, { reference: column, heats: heatsAgainst(each.row, column) });
  } else if (table.competes && !shown.isWhole) {
    findLeads(rows);
  } else {
    const usual = table.columns.findIndex((variant) => shown.view.variants[variant].isBaseline);
    for (const each of rows) each.reference = usual >= 0 ? usual : each.heats.findIndex(([text]) => text.startsWith("best"));
  }
}

/** @returns {Shown} */
export function select() {
  /** @type {string[]} */
  const gone = [];
  const competing = page.view.get("compete");
  const view = data.views.find(({ keys }) => keys.join() === competing) ?? data.views[0];
  if (competing !== null && view.keys.join() !== competing) gone.push(`columns by ${competing}`);
  const identities = view.variants.map(({ keys }) => identityOf(keys));
  const hidden = new Set(page.view.getAll("hide"));
  const baseline = identities.indexOf(page.view.get("baseline") ?? "");
  if (page.view.has("baseline") && baseline < 0) gone.push(`the baseline ${page.view.get("baseline")}`);
  const [filters, status] = [keyFilters(gone), page.view.get("status")];
  const cells = new Set(data.cells.filter(({ keys, runs }) =>
    filters.every(({ key, keeps }) => !axisNames.has(key) || keeps(keys)) && (status === null || runs.some((run) => run[2] === status))));
  /** @param {Cell} cell */
  const isTicked = ({ keys }) => !hidden.has(identityOf(Object.fromEntries(Object.entries(keys).filter(([key]) => view.keys.includes(key)))));
  /** @type {Shown} */
  const shown = {
    view, rows: [], places: new Map(), cells: [...cells].filter(isTicked), contested: [], rankings: [], gone,
    isWhole: filters.length + hidden.size === 0 && status === null && !page.view.has("search"),
    hasBaseline: baseline >= 0 || view.variants.some((each) => each.isBaseline),
  };
  for (const table of view.tables) {
    const tests = filters.map((filter) => filterOfTable(table, filter));
    const rows = table.rows.flatMap((row) => {
      const columns = [...row.entries.entries()].filter(([column, entry]) => entry !== null && !hidden.has(identities[table.columns[column]])
        && cells.has(data.cells[data.entries[entry][0]]) && tests.every((test) => test(row, column))
        && (!page.view.has("search") || isFound(searchText(entry)))).map(([column]) => column);
      return columns.length === 0 ? [] : [{ table, row, columns, reference: -1, heats: row.heats.map((heat) => data.heats[heat]) }];
    });
    compareRows(shown, table, rows, baseline);
    for (const each of rows) {
      shown.rows.push(each);
      for (const column of each.columns) shown.places.set(each.row.entries[column] ?? -1, [each, column]);
      const values = each.row.isRanked ? valuesIn(each) : [];
      const units = values.map(({ column }) => ruleOf(each.row.entries[column] ?? 0).unit);
      shown.contested.push(...values.filter((_, i) => units[i] === units[0]));
    }
  }
  if (data.isRanked || !data.isGate) shown.rankings = rankingsOf(view, shown.contested, shown.cells);
  return shown;
}
