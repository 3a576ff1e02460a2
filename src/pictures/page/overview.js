// The top of a report's page: regressions, the ranking, the best for each, and what each option does.

import { button, change, chooser, counted, faint, firstOf, grouped, identityOf, make, page, percentOf, plainTable, section, valueOf } from "./elements.js";
import { barsOf, swatch } from "./plot.js";
import { average, data, entryDescriptions, entryKeys, keyLabel, keyValues, nameOf, valueAt, valueLabel } from "./results.js";
/** @import {Child} from "./elements.js" */
/** @import {Shown, ShownRow} from "./results.js" */

/** @typedef {{variant: number, score: number, rows: number}} Rank */

/** The fit has given each value its merit, so a score is only their average. @param {ShownRow[]} rows @param {number} ranking @returns {Rank[]} */
function ranksIn(rows, ranking) {
  const merits = rows.flatMap(({ table, row, columns }) =>
    columns.filter((column) => row.merits[column]?.[0] === ranking).map((column) => [table.columns[column], row.merits[column]?.[1] ?? 0]));
  const ranks = [...grouped(merits, ([variant]) => variant)].map(([variant, own]) => ({ variant, score: average(own.map(([, merit]) => merit)), rows: own.length }));
  ranks.sort((a, b) => b.score - a.score);
  return ranks.length < 2 ? [] : ranks.map((rank) => ({ ...rank, score: Math.exp(rank.score - ranks[0].score) }));
}

/** @param {Shown} shown @param {Rank[]} ranks @param {number} ranking */
function leadOf({ view }, ranks, ranking) {
  const level = ranks.filter(({ score }) => score >= 1 / (1 + view.rankings[ranking].metric.threshold)).length;
  const second = nameOf(view.variants[ranks[1].variant].keys);
  if (level === 1) return `${percentOf(1 / ranks[1].score).slice(1)} ahead of ${second}`;
  return `level with ${level === 2 ? second : counted(level - 1, "other")}`;
}

/** @param {string} title @param {Child[]} content */
const card = (title, content, className = "", tone = "") => make("article", { className }, [make("h3", { className: tone }, [title]), ...content]);

/** @param {Shown} shown @param {number} ranking */
function rankingCard(shown, ranking) {
  const { metric, intervals } = shown.view.rankings[ranking];
  const ranks = ranksIn(shown.rows, ranking);
  if (ranks.length === 0) return [];
  const failed = grouped(shown.rows.flatMap(({ table, row, columns }) =>
    columns.filter((column) => valueAt(row, column) === null).map((column) => [table.columns[column], data.entries[row.entries[column] ?? 0][0]])), ([variant]) => variant);
  const [first, more] = firstOf(`ranking-${ranking}`, ranks, 20);
  const bars = barsOf(first.map(({ variant, score, rows }, place) => {
    const failures = new Set((failed.get(variant) ?? []).map(([, cell]) => cell)).size;
    return {
      label: nameOf(shown.view.variants[variant].keys), colour: shown.view.variants[variant].colour, value: score, isWinner: place === 0 && !leadOf(shown, ranks, ranking).startsWith("level"),
      range: shown.isWhole ? intervals[variant] : undefined,
      figure: [make("small", { className: "aside" }, [`${counted(rows, "row")}${failures > 0 ? `, ${failures} failed` : ""} `]), make("b", {}, [score.toFixed(3)])],
    };
  }));
  const method = shown.isWhole ? "Lines are 95% intervals over the rows." : "Each value counts against the level that its row has in the whole results.";
  return [card(`Overall in ${metric.name}`, [bars, ...more, faint(`A score of 0.5 is half as good as the best. ${method}`)], "ranking")];
}

/** @param {Shown} shown */
function bestForCard(shown) {
  const keys = [...keyValues].filter(([key, values]) => values.size > 1 && key !== "metric" && !shown.view.keys.includes(key)).map(([key]) => key);
  keys.sort((a, b) => Number(b === data.by) - Number(a === data.by));
  const key = keys.find((each) => each === page.view.get("by")) ?? keys[0];
  if (key === undefined) return [];
  const parts = grouped(shown.rows, ({ row, columns }) =>
    valueOf(entryDescriptions[row.entries[columns.find((column) => valueAt(row, column) !== null) ?? columns[0]] ?? 0], key) ?? "");
  const [first, more] = firstOf("best", [...parts], 7);
  const rows = first.flatMap(([value, members]) => shown.view.rankings.flatMap(({ metric }, ranking) => {
    const ranks = ranksIn(members, ranking);
    if (ranks.length === 0) return [];
    const { keys: best, colour } = shown.view.variants[ranks[0].variant];
    const name = nameOf(best) + (shown.view.rankings.length > 1 ? ` in ${metric.name}` : "");
    return [[[valueLabel(key, value) || "none"], [swatch(colour), name, make("small", {}, [leadOf(shown, ranks, ranking)])]]];
  }));
  const choice = make("div", { className: "choices" }, keys.length > 1 ? [chooser("by", "For each", keys.map((each) => [each, keyLabel(each)]))] : []);
  return rows.length === 0 ? [] : [card(`The best for each ${keyLabel(key)}`, [choice, plainTable([keyLabel(key), "Best"], rows, [0, 1]), ...more], "best")];
}

/** @param {number[][]} pairs */
const ratioOf = (pairs) => Math.exp(average(pairs.map(([, , , logRatio]) => logRatio)));

/** @param {Shown} shown */
function effectsCard(shown) {
  const rows = data.effects.flatMap(({ key, from, to, metric, verdict, splitKey, pairs: all }) => {
    const pairs = all.filter(([a, b]) => shown.places.has(a) && shown.places.has(b));
    if (pairs.length === 0) return [];
    const parts = [...grouped(pairs, ([entry]) => valueOf(entryDescriptions[entry], splitKey) ?? "")].map(([value, own]) => ({ value, ratio: ratioOf(own) }));
    parts.sort((a, b) => b.ratio - a.ratio);
    const ends = parts.length < 2 ? [] : [parts[0], parts[parts.length - 1]];
    const split = ends.map(({ value, ratio }) => `${percentOf(ratio)} ${value ? `at ${nameOf({ [splitKey]: value })}` : `without ${keyLabel(splitKey)}`}`);
    const [helps, hurts] = [1, -1].map((direction) => pairs.filter((pair) => pair[2] === direction).length);
    return [[
      [`${keyLabel(key)}: ${valueLabel(key, from)} → ${valueLabel(key, to)}`],
      [make("b", {}, [percentOf(ratioOf(pairs))]), make("small", {}, [metric]), make("small", {}, [pairs.length === all.length ? verdict : ""])],
      [`Helps ${helps} and hurts ${hurts} of ${counted(pairs.length, "pair")}`, make("small", {}, [split.join(", ")])],
    ]];
  });
  return rows.length === 0 ? [] : [card("The effect of each option", [plainTable(["Option", "Effect", "Where all else is equal"], rows, [0, 2])], "effects")];
}

/** @param {string} title @param {string} tone @param {{label: string, figure: string, keys: Record<string, string>}[]} items */
function listCard(title, tone, items) {
  const [first, more] = firstOf(title, items, 8);
  const lines = first.map(({ label, figure, keys }) =>
    make("li", {}, [button([make("span", {}, [label]), make("b", { className: tone }, [figure])], () => change({ open: identityOf(keys) }))]));
  return items.length === 0 ? [] : [card(`${title} (${items.length})`, [make("ul", {}, lines), ...more], "", tone)];
}

/** @param {Shown} shown */
const shownChanges = (shown) => data.changes.filter(({ entry }) => shown.places.has(entry));

/** A failure stays in sight unless a filter names another cell. @param {Shown} shown */
function shownNewFailures(shown) {
  const cells = new Set([...shown.places.keys()].map((entry) => data.entries[entry][0]));
  return data.newFailures.filter(([cell]) => shown.isWhole || cells.has(cell));
}

/** @param {Shown} shown */
function changeCards(shown) {
  /** @param {string} wanted */
  const items = (wanted) => shownChanges(shown).filter(({ verdict }) => verdict === wanted).map(({ entry, label = "", figure = "" }) => ({ label, figure, keys: entryKeys[entry] }));
  return [
    ...listCard("New failures", "bad", shownNewFailures(shown).map(([cell, figure]) => ({ label: nameOf(data.cells[cell].keys), figure, keys: data.cells[cell].keys }))),
    ...listCard(data.isGate ? "Regressions" : "Worse as logged", "bad", items("worse")),
    ...listCard(data.isGate ? "Improvements" : "Better as logged", "good", items("better")),
  ];
}

/** Nothing while the page's own headline holds. @param {Shown} shown @param {string} own */
export function headlineOf(shown, own) {
  if (shown.isWhole && shown.view === data.views[0]) return own;
  if (data.changes.length > 0) {
    const counts = [...grouped(shownChanges(shown), ({ verdict }) => verdict)].map(([verdict, all]) => `${all.length} ${verdict}`);
    if (shownNewFailures(shown).length > 0) counts.unshift(`${shownNewFailures(shown).length} failed`);
    return `Shown${data.isGate ? "" : ", as logged"}: ${counts.join(", ") || "no comparison"}. In all: ${own}`;
  }
  const ranking = shown.view.rankings.findIndex((_, i) => ranksIn(shown.rows, i).length > 0);
  if (ranking < 0) return shown.rows.length === 0 ? "No result matches." : "Nothing competes in what is shown.";
  const ranks = ranksIn(shown.rows, ranking);
  const first = nameOf(shown.view.variants[ranks[0].variant].keys);
  return `${first} ranks first in ${shown.view.rankings[ranking].metric.name} among what is shown, ${leadOf(shown, ranks, ranking)}.`;
}

/** @param {Shown} shown */
export function overviewSection(shown) {
  const ranked = data.isRanked || !data.isGate ? shown.view.rankings.flatMap((_, i) => rankingCard(shown, i)) : [];
  const cards = [...changeCards(shown), ...ranked, ...effectsCard(shown), ...(ranked.length > 0 ? bestForCard(shown) : [])];
  return section("overview", "", cards.length === 0 ? [] : [make("div", { className: "cards" }, cards)]);
}
