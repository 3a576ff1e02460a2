// The top of a report's page: regressions, the ranking, the best for each, and what each option does.

import { button, change, chooser, counted, faint, firstOf, grouped, identityOf, make, page, percentOf, plainTable, section, valueOf } from "./elements.js";
import { average } from "./fit.js";
import { barsOf, swatch } from "./plot.js";
import { entryOf, howFarAhead, nameWithChoice, rankingHeadline, rankingsOf } from "./ranking.js";
import { cellName, data, entryDescriptions, entryKeys, keyLabel, keyValues, nameOf, valueLabel } from "./results.js";
/** @import {Child, Keys} from "./elements.js" */
/** @import {Ranking} from "./ranking.js" */
/** @import {Shown} from "./shown.js" */

/** @param {string} title @param {Child[]} content */
const card = (title, content, className = "", tone = "") => make("article", { className }, [make("h3", { className: tone }, [title]), ...content]);

/** @param {Shown} shown @param {Keys} keys */
const colourOf = ({ view }, keys) => view.variants.find((each) => identityOf(each.keys) === identityOf(keys))?.colour ?? "transparent";

/** @param {Shown} shown @param {Ranking} ranking @param {number} place */
function rankingCard(shown, ranking, place) {
  const title = `Overall in ${ranking.metric.name}`;
  const headline = place > 0 || data.changes.length > 0 ? [make("p", {}, [rankingHeadline(ranking)])] : [];
  if (ranking.ranks[0].score === undefined) return headline.length === 0 ? [] : [card(title, headline, "ranking")];
  const [first, more] = firstOf(`ranking-${place}`, ranking.ranks, 20);
  const bars = barsOf(first.map((rank, i) => {
    const { keys, score, range, rows, failures } = rank;
    const counts = [rows > 0 && counted(rows, "row"), failures > 0 && `${failures} failed`].filter(Boolean).join(", ");
    return {
      label: nameWithChoice(rank), colour: colourOf(shown, keys), value: score ?? null, range: range?.map((end) => Math.min(end, 2)), isWinner: i === 0 && ranking.kind === "winner",
      figure: score === undefined ? [make("small", {}, [`${counts}, no score`])] : [make("small", { className: "aside" }, [`${counts} `]), make("b", {}, [score.toFixed(3)])],
    };
  }));
  return [card(title, [...headline, bars, ...more, faint("A score of 0.5 is half as good as the best. Lines are 95% intervals over the rows.")], "ranking")];
}

/** @param {Shown} shown @param {Ranking} ranking @returns {Child[]} */
function bestOfPart(shown, ranking) {
  const [first] = ranking.ranks;
  const isNamed = ranking.kind !== null || ranking.leadsDespiteParting;
  const name = (isNamed ? nameWithChoice(first) : "no winner") + (ranking.leadsDespiteParting ? " of those that met" : "");
  const failures = isNamed && first.failures > 0 ? `; it failed in ${counted(first.failures, "cell")}` : "";
  return [
    ...(isNamed ? [swatch(colourOf(shown, first.keys))] : []), name + (shown.rankings.length > 1 ? ` in ${ranking.metric.name}` : ""),
    make("small", {}, [howFarAhead(ranking) + failures]),
  ];
}

/** @param {Shown} shown */
function bestForCard(shown) {
  const keys = [...keyValues].filter(([key, values]) => values.size > 1 && key !== "metric" && !shown.view.keys.includes(key)).map(([key]) => key);
  keys.sort((a, b) => Number(b === data.by) - Number(a === data.by));
  const key = keys.find((each) => each === page.view.get("by")) ?? keys[0];
  if (key === undefined) return [];
  const [first, more] = firstOf("best", [...grouped(shown.contested, (each) => valueOf(entryDescriptions[entryOf(each)], key) ?? "")], 7);
  const rows = first.flatMap(([value, members]) => {
    const answers = rankingsOf(shown.view, members, shown.cells, { [key]: value }).map((ranking) => bestOfPart(shown, ranking));
    return (answers.length > 0 ? answers : [["no contest"]]).map((answer) => [[valueLabel(key, value) || "none"], answer]);
  });
  const choice = make("div", { className: "choices" }, keys.length > 1 ? [chooser("by", "For each", keys.map((each) => [each, keyLabel(each)]))] : []);
  return [card(`The best for each ${keyLabel(key)}`, [choice, plainTable([keyLabel(key), "Best"], rows, [0, 1]), ...more], "best")];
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

/** @param {string} title @param {string} tone @param {{label: string, figure: string, detail: string, keys: Keys}[]} items */
function listCard(title, tone, items) {
  const [first, more] = firstOf(title, items, 8);
  const lines = first.map(({ label, figure, detail, keys }) => make("li", {}, [
    button([make("span", {}, [label, make("small", {}, [detail])]), make("b", { className: tone }, [figure])], () => change({ open: identityOf(keys) })),
  ]));
  return items.length === 0 ? [] : [card(`${title} (${items.length})`, [make("ul", {}, lines), ...more], "", tone)];
}

/** @param {Shown} shown */
const shownChanges = (shown) => data.changes.filter(({ entry }) => shown.places.has(entry));

/** A failure stays in sight unless a filter names another cell. @param {Shown} shown */
function shownNewFailures(shown) {
  const cells = new Set([...shown.places.keys()].map((entry) => data.entries[entry][0]));
  return data.newFailures.filter(([cell]) => shown.isWhole || cells.has(cell));
}

/** @param {(typeof data.changes)[0]} item */
const outcomeOf = ({ verdict, accepted }) => (accepted === undefined ? verdict : "accepted");

/** @param {Shown} shown */
function changeCards(shown) {
  /** @param {string} wanted */
  const items = (wanted) => shownChanges(shown).filter((each) => outcomeOf(each) === wanted).map(({ entry, label = "", figure = "", detail = "", accepted }) =>
    ({ label, figure, detail: accepted === undefined ? detail : `${detail} Accepted: ${accepted}`, keys: entryKeys[entry] }));
  const failures = shownNewFailures(shown).map(([cell, figure, evidence]) =>
    ({ label: cellName(data.cells[cell].keys), figure, detail: evidence.split("\n")[0], keys: data.cells[cell].keys }));
  return [
    ...listCard("New failures", "bad", failures),
    ...listCard(data.isGate ? "Regressions" : "Worse as logged", "bad", items("worse")),
    ...listCard("Accepted regressions", "", items("accepted")),
    ...listCard(data.isGate ? "Improvements" : "Better as logged", "good", items("better")),
  ];
}

/** @param {Shown} shown @param {string} own The headline of the whole results. */
export function headlineOf(shown, own) {
  if (shown.isWhole && shown.view === data.views[0]) return own;
  if (data.changes.length > 0 || data.isGate) {
    const counts = [...grouped(shownChanges(shown), outcomeOf)].map(([verdict, all]) => `${all.length} ${verdict}`);
    if (shownNewFailures(shown).length > 0) counts.unshift(`${shownNewFailures(shown).length} failed`);
    return `Shown${data.isGate ? "" : ", as logged"}: ${counts.join(", ") || "no comparison"}. In all: ${own}`;
  }
  if (page.view.has("search") && shown.rankings.length === 0) return `The search found ${counted(shown.places.size, "result")}, and nothing to rank.`;
  return shown.rankings.length > 0 ? rankingHeadline(shown.rankings[0]) : data.nothingIsRanked;
}

/** @param {Shown} shown */
export function overviewSection(shown) {
  const ranked = shown.rankings.flatMap((ranking, place) => rankingCard(shown, ranking, place));
  const cards = [...changeCards(shown), ...ranked, ...effectsCard(shown), ...(shown.rankings.length > 0 ? bestForCard(shown) : [])];
  return section("overview", "", cards.length === 0 ? [] : [make("div", { className: "cards" }, cards)]);
}
