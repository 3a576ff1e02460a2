// Who is first in a row and in a ranking of what is shown. It follows analysis/leads.cpp, analysis/ranking.cpp and the
// headlines of report/summary.cpp, and a test holds it equal to them.

import { counted, grouped, identityOf, percentOf, valueOf } from "./elements.js";
import { average, fitEffects, marginOfMean } from "./fit.js";
import { findParting, keysNeverShared } from "./meetings.js";
import { axisNames, data, entryKeys, keyLabel, nameOf, ruleOf, valueAt, valueLabel } from "./results.js";
/** @import {Keys} from "./elements.js" */
/** @import {Cell, Row, Rule, Table, View} from "./results.js" */

/**
 * @typedef {"level" | "behind" | "beaten"} Standing
 * @typedef {{table: Table, row: Row, column: number}} Placed A value where it stands.
 * @typedef {{keys: Keys, rows: number, failures: number, chosen: Keys, score?: number, range?: number[], isLevel?: boolean}} Rank
 * @typedef {object} Ranking
 * @property {Rule} metric
 * @property {Rank[]} ranks
 * @property {"winner" | "leader" | "tie" | "sole" | null} kind
 * @property {number} rows
 * @property {string[]} partingKeys
 * @property {Keys} [stranger]
 * @property {boolean} [leadsDespiteParting]
 * @property {boolean} [isUpset]
 */

/** @param {Placed} placed */
export const entryOf = ({ row, column }) => row.entries[column] ?? 0;

/** @param {Row} row @param {number} first @param {number} other */
function pairOf(row, first, other) {
  const [a, b] = [first, other].map((column) => {
    const entry = row.entries[column] ?? 0;
    return { value: data.entries[entry][4] ?? 0, spread: data.entries[entry][5] ?? 0, ...ruleOf(entry) };
  });
  const verdict = row.verdicts?.[first * row.entries.length + other] ?? "-";
  const heatAllowance = b.isThrottled && !(verdict !== "-" && a.isThrottled) ? Infinity : -Math.log1p(a.sag) - Math.log1p(b.sag);
  return { a, b, verdict, heatAllowance };
}

/** Of one column against another that is ahead of it. @param {Row} row @param {number} first @param {number} other @returns {Standing} */
export function standingOf(row, first, other) {
  const { a, b, verdict, heatAllowance } = pairOf(row, first, other);
  const lead = a.value > 0 && b.value > 0 ? Math.max(a.value, b.value) / Math.min(a.value, b.value) : undefined;
  const unlessHot = heatAllowance > 0 && Math.log(lead ?? 1) - heatAllowance <= Math.log1p(a.ownThreshold) ? "behind" : "beaten";
  if (verdict === "w") return unlessHot;
  const isBeyondThreshold = lead === undefined || lead - 1 > a.ownThreshold + 1e-12;
  const isClear = isBeyondThreshold && (a.value - b.value) * (a.better === "higher" ? 1 : -1) > Math.hypot(a.spread, b.spread);
  if (!"-i".includes(verdict) || !isClear) return "level";
  return verdict === "-" && a.hasKnownNoise && b.hasKnownNoise && !a.hasTimedOut ? unlessHot : "behind";
}

/** @param {Standing[]} standings */
export function leadKind(standings) {
  if (standings.includes("level")) return "tie";
  return standings.includes("behind") ? "leader" : "winner";
}

/** @param {Placed[]} placed The values of a row follow each other. @param {(each: Placed) => number} rivalOf */
export function rivalValues(placed, rivalOf) {
  let [row, keys] = [-1, {}];
  return placed.map((each, i) => {
    if (each.row !== placed[i - 1]?.row) {
      ++row;
      keys = Object.fromEntries(Object.entries(entryKeys[entryOf(each)]).filter(([key]) => !each.table.columnKeys.includes(key)));
    }
    return { row, rival: rivalOf(each), keys, placed: each };
  });
}

/** @param {Placed} placed */
const meritOf = (placed) => Math.log(valueAt(placed.row, placed.column) ?? 1) * (ruleOf(entryOf(placed)).better === "higher" ? 1 : -1);

/** The last digits of a fit do not part equals. @param {number[]} rivals @param {Float64Array} effects */
function bestFirst(rivals, effects) {
  const top = Math.max(...rivals.map((rival) => effects[rival]));
  return rivals.toSorted((a, b) => Math.round((top - effects[a]) * 1e7) - Math.round((top - effects[b]) * 1e7));
}

/** For each item, a number that it shares with those that its links reach. @param {unknown[][]} links */
function circlesOf(links) {
  const roots = new Map();
  /** @param {unknown} member @returns {unknown} */
  const rootOf = (member) => (roots.has(member) ? rootOf(roots.get(member)) : member);
  for (const [one, other] of links) {
    if (rootOf(one) !== rootOf(other)) roots.set(rootOf(other), rootOf(one));
  }
  return rootOf;
}

/** @param {Rank} rank @param {Map<number, Placed>} first @param {Map<number, Placed>} rival @param {number} gap @param {number} threshold @returns {Standing} */
function scoreRival(rank, first, rival, gap, threshold) {
  rank.score = Math.exp(-gap);
  if (first === rival) return "level";
  const shared = [...rival].flatMap(([row, theirs]) => {
    const own = first.get(row);
    if (!own) return [];
    const lead = meritOf(own) - meritOf(theirs);
    const standing = lead >= 0 ? standingOf(own.row, own.column, theirs.column) : standingOf(own.row, theirs.column, own.column);
    const { heatAllowance } = pairOf(own.row, own.column, theirs.column);
    const byHeat = Number.isFinite(heatAllowance) ? heatAllowance : Math.max(lead, 0);
    return [{ lead, standing, byHeat, cell: data.entries[entryOf(own)][0] }];
  });
  /** @param {typeof shared} rows */
  const leadsIn = (rows) => rows.map(({ lead }) => lead);
  /** @param {Standing[]} standings */
  const total = (standings) => leadsIn(shared.filter(({ standing }) => standings.includes(standing))).reduce((a, b) => a + b, 0);
  const margin = marginOfMean(leadsIn(shared));
  if (margin !== null) rank.range = [Math.exp(-gap - margin), Math.exp(-gap + margin)];
  const ofCells = [...grouped(shared, ({ cell }) => cell).values()].map((rows) => average(leadsIn(rows)));
  const runsAgree = ofCells.length >= 5 && average(ofCells) > (marginOfMean(ofCells) ?? 0);
  const leastGap = Math.log1p(threshold) + 1e-7;
  const isNear = gap <= leastGap;
  const outlastsHeat = gap - (shared.length > 0 ? average(shared.map(({ byHeat }) => byHeat)) : 0) > leastGap;
  const winsAll = shared.length > 0 && shared.every(({ lead, standing }) => standing === "beaten" && lead >= 0);
  if (winsAll || (outlastsHeat && (total(["beaten"]) > 1e-9 || runsAgree))) return "beaten";
  rank.isLevel = isNear || total(["beaten", "behind"]) <= 1e-9;
  return rank.isLevel ? "level" : "behind";
}

/** @param {Placed[]} own */
function sharedChoice(own) {
  const choices = own.map((each) => data.cells[data.entries[entryOf(each)][0]].chosen ?? {});
  return Object.fromEntries(Object.entries(choices[0]).filter(([key, value]) => choices.every((choice) => choice[key] === value)));
}

/** @param {View} view @param {Placed[]} placed The positive values of one metric. @returns {Ranking} */
function rankValues(view, placed) {
  const variants = [...new Set([...grouped(placed, ({ table }) => table)].flatMap(([table, own]) =>
    [...new Set(own.map(({ column }) => column))].sort((a, b) => a - b).map((column) => table.columns[column])))];
  const values = rivalValues(placed, ({ table, column }) => variants.indexOf(table.columns[column]));
  const [byRow, byRival] = [grouped(values, ({ row }) => row), grouped(values, ({ rival }) => rival)];
  const all = [...variants.keys()];
  const own = all.map((rival) => new Map((byRival.get(rival) ?? []).map((value) => [value.row, value.placed])));
  const met = own.map((rows) => [...rows.keys()].filter((row) => (byRow.get(row) ?? []).length > 1).length);
  /** @type {Rank[]} */
  const ranks = all.map((rival) => ({ keys: view.variants[variants[rival]].keys, rows: met[rival] || own[rival].size, failures: 0, chosen: sharedChoice([...own[rival].values()]) }));
  const metric = ruleOf(entryOf(placed[0]));
  if (all.length === 1) return { metric, ranks, kind: "sole", rows: values.length, partingKeys: [] };

  const circleOf = circlesOf(values.map(({ row, rival }) => [byRow.get(row)?.[0].rival, rival]));
  const circles = [...grouped(all.filter((rival) => met[rival] > 0), circleOf).values()];
  /** @param {number[]} rows */
  const fit = (rows) => fitEffects(placed.map(meritOf), rows, values.map(({ rival }) => rival));
  const effects = fit(values.map(({ row }) => row));
  const order = circles.length === 1 ? bestFirst(circles[0], effects) : [];
  const [first = 0] = order;
  const parting = findParting(values);
  const stranger = all.find((rival) => ![...own[rival].keys()].some((row) => own[first].has(row)));
  /** @type {Ranking} */
  const ranking = {
    metric, kind: null, partingKeys: parting.keys, ranks: [...new Set([...order, ...all])].map((rival) => ranks[rival]),
    rows: [...byRow.values()].filter((row) => row.length > 1).length,
  };
  if (parting.keys.length > 0) return { ...ranking, leadsDespiteParting: order.length > 0 && bestFirst(all, fit(parting.joinedRows))[0] === first };
  const standings = order.map((rival) => scoreRival(ranks[rival], own[first], own[rival], effects[first] - effects[rival], metric.threshold));
  if (stranger === undefined) return { ...ranking, kind: leadKind(standings.slice(1)) };
  return { ...ranking, stranger: ranks[stranger].keys, partingKeys: keysNeverShared(values, first, stranger) };
}

/** Adds the columns that only failed, and counts failures. @param {Ranking} ranking @param {Cell[]} cells Of its benchmarks. @param {string[]} columns @param {Keys} part */
function addFailures({ ranks }, cells, columns, part) {
  /** @param {Cell} cell @param {string[]} names @param {Keys} keys */
  const fits = (cell, names, keys) => names.every((name) => {
    const own = valueOf(cell.keys, name) ?? valueOf(cell.fields ?? {}, name);
    return (own === undefined && !axisNames.has(name)) || (own ?? "") === (valueOf(keys, name) ?? "");
  });
  const inPart = cells.filter((cell) => fits(cell, Object.keys(part), part));
  /** @param {Cell} cell */
  const columnOf = ({ keys }) => Object.fromEntries(columns.filter((key) => Object.hasOwn(keys, key)).map((key) => [key, keys[key]]));
  for (const own of columns.every((key) => axisNames.has(key)) ? grouped(inPart, (cell) => identityOf(columnOf(cell))).values() : []) {
    if (own.some((cell) => cell.hasFailed) && !own.some((cell) => cell.hasValues)) ranks.push({ keys: columnOf(own[0]), rows: 0, failures: 0, chosen: {} });
  }
  const failed = inPart.filter((cell) => cell.hasFailed);
  for (const rank of ranks) rank.failures = failed.filter((cell) => fits(cell, columns, rank.keys)).length;
}

/** Whether a rival is ahead of the first where a value has no logarithm. @param {View} view @param {Ranking} ranking @param {Placed[]} league */
function isUpset(view, { kind, ranks }, league) {
  const [own, others] = [true, false].map((wanted) => league.filter(({ table, column }) => (view.variants[table.columns[column]].keys === ranks[0].keys) === wanted));
  const ofFirst = new Map(own.map(({ row, column }) => [row, column]));
  return kind !== null && others.some(({ row, column }) => {
    const first = ofFirst.get(row);
    return kind === "sole" || (first !== undefined && Math.min(valueAt(row, first) ?? 0, valueAt(row, column) ?? 0) <= 0 && standingOf(row, column, first) !== "level");
  });
}

/** @param {View} view @param {Placed[]} placed @param {Cell[]} cells Those that the filters on axes keep. @param {Keys} part @returns {Ranking[]} */
export function rankingsOf(view, placed, cells, part = {}) {
  /** @param {Placed} each */
  const benchmarkOf = (each) => (each.table.columnKeys.includes("benchmark") ? "" : entryKeys[entryOf(each)].benchmark);
  const links = placed.map((each) => {
    const { name, better } = ruleOf(entryOf(each));
    return [benchmarkOf(each), each.table.columns[each.column]].map((member) => JSON.stringify([name, better, member]));
  });
  const leagueOf = circlesOf(links);
  return [...grouped(placed.entries(), ([i]) => leagueOf(links[i][0])).values()].flatMap((members) => {
    const league = members.map(([, each]) => each);
    const positive = league.filter(({ row, column }) => (valueAt(row, column) ?? 0) > 0);
    if (positive.length === 0) return [];
    const ranking = rankValues(view, positive);
    if (isUpset(view, ranking, league)) Object.assign(ranking, { kind: null, isUpset: true });
    const benchmarks = new Set(league.map(benchmarkOf));
    const columns = [...new Set(league.flatMap(({ table }) => table.columnKeys))];
    addFailures(ranking, cells.filter(({ keys }) => benchmarks.has("") || benchmarks.has(keys.benchmark)), columns, part);
    return ranking.ranks.length > 1 || ranking.isUpset ? [ranking] : [];
  });
}

/** @param {Rank} rank */
export function nameWithChoice({ keys, chosen }) {
  const values = Object.entries(chosen).map(([key, value]) => `${keyLabel(key)}=${valueLabel(key, value)}`);
  return nameOf(keys) + (values.length > 0 ? ` at ${values.join(" ")}` : "");
}

/** What follows the name of the first. @param {Ranking} ranking */
export function howFarAhead({ kind, ranks, partingKeys, stranger = {}, isUpset: hasNoRatio }) {
  if (hasNoRatio) return "values of 0 or less have no ratio";
  if (kind === null && partingKeys.length === 0) return `${nameOf(ranks[0].keys)} and ${nameOf(stranger)} have no row in common`;
  if (kind === null) return `${partingKeys.join(" and ")} ${partingKeys.length === 1 ? "keeps" : "keep"} the rivals apart`;
  if (kind === "sole") return "sole finisher";
  const level = ranks.filter(({ isLevel }) => isLevel);
  if (level.length > 0) return `level with ${level.length === 1 ? nameWithChoice(level[0]) : counted(level.length, "other")}`;
  return `${percentOf(1 / (ranks[1].score ?? 1)).replace("+", "")} ahead of ${nameWithChoice(ranks[1])}${kind === "leader" ? ", which may be noise" : ""}`;
}

/** @param {Ranking} ranking */
export function rankingHeadline(ranking) {
  const { kind, metric, partingKeys, ranks: [first, second] } = ranking;
  const [name, where, lead] = [nameWithChoice(first), `in ${metric.name} over ${counted(ranking.rows, "row")}`, howFarAhead(ranking)];
  if (ranking.isUpset) return `No winner in ${metric.name}, as ${lead}. The report names the best of each row.`;
  if (kind === null) {
    const mend = `Run them at the same ${partingKeys.join(" and ")}, or, if that is a setting, compare each at its own best with --best-of ${partingKeys.join()}.`;
    const failures = ranking.ranks.some((rank) => rank.failures > 0) ? "Some of their runs failed. " : "";
    return `No winner in ${metric.name}, as ${lead}. ${failures}${partingKeys.length > 0 ? mend : "Run them on the same rows."}`;
  }
  const sentences = {
    sole: `${name} is the sole finisher ${where}.`,
    tie: `${name} is ${lead} at the top ${where}.`,
    leader: `${name} leads ${where}, ${lead}.`,
    winner: `${name} ranks first ${where}, ${lead}${(second.range?.[1] ?? 0) >= 1 ? ", though its lead varies much between the rows" : ""}.`,
  };
  return sentences[kind] + (first.failures > 0 ? ` It failed in ${counted(first.failures, "cell")}.` : "");
}
