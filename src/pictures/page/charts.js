// A chart for each test, and two metrics against each other.

import { chooser, faint, firstOf, grouped, identityOf, make, page, section } from "./elements.js";
import { axisIn, axisOfNames, barsOf, dot, lineThrough, numberIn, plotOf, shape, swatch } from "./plot.js";
import { cellName, data, entryKeys, keyLabel, nameOf, valueLabel } from "./results.js";
/** @import {Panel, Variant} from "./results.js" */
/** @import {Shown} from "./shown.js" */

/** @typedef {{entry: number, x: number, value: number | null, heat: string, variant: Variant}} Point */

/** @param {Shown} shown @param {Panel} panel @returns {Point[]} */
function pointsOf({ places, view }, { points }) {
  const result = [];
  for (let i = 0; i < points.length; i += 2) {
    const [row, column = 0] = places.get(points[i]) ?? [];
    if (row) result.push({ entry: points[i], x: points[i + 1], value: data.entries[points[i]][4], heat: row.heats[column][0], variant: view.variants[row.table.columns[column]] });
  }
  return result;
}

/** @param {Panel} panel @param {Point[]} points */
function barChart({ metric }, points) {
  const sign = metric.better === "higher" ? -1 : 1;
  const sorted = points.toSorted((a, b) => (a.value === null || b.value === null ? Number(a.value === null) - Number(b.value === null) : sign * (a.value - b.value)));
  return [barsOf(sorted.map(({ entry, value, heat, variant }) => {
    const [, , , text, , spread] = data.entries[entry];
    return {
      label: nameOf(withChoice({ entry, variant }).keys), colour: variant.colour, value, isWinner: heat === "best",
      range: spread && value !== null ? [value - spread, value + spread] : undefined,
      figure: [text.replace(/ ± \S+/, ""), make("small", {}, [heat && !heat.startsWith("best") ? ` ${heat}` : ""])],
    };
  }))];
}

/** @param {Iterable<Variant>} variants */
const legendOf = (variants) => make("div", { className: "legend" }, [...variants].map(({ keys, colour }) => make("span", {}, [swatch(colour), nameOf(keys)])));

/** With what `--best-of` chose. @param {{variant: Variant, entry: number}} point */
const withChoice = ({ variant, entry }) => ({ ...variant, keys: { ...variant.keys, ...data.cells[data.entries[entry][0]].chosen } });

/** @param {Panel} panel @param {Point[]} all */
function curveChart({ metric, over, hasNamedPlaces }, all) {
  const points = all.flatMap(({ value, ...rest }) => (value === null ? [] : [{ value, ...rest }]));
  if (points.length === 0) return [];
  const names = new Map(points.map(({ x, entry }) => [x, valueLabel(over, entryKeys[entry][over])]));
  const across = hasNamedPlaces ? axisOfNames([...names]) : axisIn([...names.keys()], { factor: 1, suffix: "" });
  const { svg, at } = plotOf(across, axisIn(points.map(({ value }) => value), metric), metric.title, keyLabel(over));
  const curves = [...grouped(points, ({ variant }) => identityOf({ ...variant.keys, [over]: "" })).values()];
  for (const own of curves) {
    const { keys, colour } = own[own.length - 1].variant;
    svg.append(lineThrough(own.map(({ x, value }) => at(x, value)), colour));
    if (own.length <= 40) svg.append(...own.map(({ x, value, entry }) => dot(at(x, value), colour, `${nameOf({ ...keys, [over]: hasNamedPlaces ? (names.get(x) ?? "") : `${x}` })}: ${data.entries[entry][3]}`)));
  }
  return curves.length > 1 ? [svg, legendOf(curves.map((own) => withChoice(own[own.length - 1])))] : [svg];
}

/** @param {{panels: Panel[]}} chart */
export const hasCurves = ({ panels }) => panels.some(({ over }) => over);

/** @param {Shown} shown */
export function chartsSection(shown) {
  const inSight = shown.view.charts.filter(({ panels }) => panels.some(({ points }) => points.some((entry, i) => i % 2 === 0 && shown.places.has(entry))));
  const [first, more] = firstOf("charts", data.changes.length > 0 ? inSight : inSight.toSorted((a, b) => Number(hasCurves(b)) - Number(hasCurves(a))), 6);
  const figures = first.map(({ keys, panels }) => make("figure", {}, [make("h3", {}, [nameOf(keys, " · ")]), ...panels.flatMap((panel) => {
    const points = pointsOf(shown, panel);
    return points.length === 0 ? [] : [faint(panel.metric.title), ...(panel.over ? curveChart : barChart)(panel, points)];
  })]));
  return section("charts", "Charts", figures.length === 0 ? [] : [make("div", { className: "cards" }, figures), ...more]);
}

/** @param {(typeof data.measures)[0]} measure */
const measureName = ({ metric, keys }) => `${metric.name} ${nameOf(keys)}`.trim();

/** @param {(typeof data.measures)[0]} measure */
const measureTitle = ({ metric, keys }) => [nameOf(keys), metric.title].filter(Boolean).join(" · ");

/** @param {string} name @param {string} title @param {typeof data.measures} measures */
const chosenMeasure = (name, title, measures) => ({
  measure: measures.find((each) => measureName(each) === page.view.get(name)) ?? measures[0],
  choice: chooser(name, title, measures.map((each) => [measureName(each), measureName(each)])),
});

/** Beside each point, where there is room. @param {{place: number[], name: string}[]} points @param {number} width */
function pointLabels(points, width) {
  /** @type {number[][]} */
  const taken = [];
  return points.flatMap(({ place: [x, y], name }) => {
    const size = 6.5 * name.length;
    const left = x + 9 + size < width ? x + 9 : Math.max(0, x - 9 - size);
    const top = [y - 6, y + 14, y - 20, y + 28].find((at) => at > 10 && taken.every(([from, to, other]) => Math.abs(at - other) > 12 || left > to || left + size < from));
    if (top === undefined) return [];
    taken.push([left, left + size, top]);
    return [shape("text", { class: "name", x: left, y: top }, [name])];
  });
}

/** @param {Shown} shown */
export function tradeoffSection(shown) {
  if (new Set(data.measures.map(({ metric }) => metric.name)).size < 2 || shown.view.variants.length < 2 || (data.isGate && !data.isRanked)) return [];
  const up = chosenMeasure("up", "Upwards", data.measures);
  const across = chosenMeasure("across", "Across", data.measures.filter(({ metric }) => metric.name !== up.measure.metric.name));
  const variants = new Map([...shown.places].map(([entry, [{ table }, column]]) => [data.entries[entry][0], { variant: shown.view.variants[table.columns[column]] }]));
  const heights = new Map(up.measure.values.map(([cell, value]) => [cell, value]));
  const points = across.measure.values.flatMap(([cell, x]) => {
    const [y, found] = [heights.get(cell), variants.get(cell)];
    return y === undefined || !found ? [] : [{ cell, x, y, ...found }];
  });
  const choices = make("div", { className: "choices" }, [up.choice, across.choice]);
  if (points.length === 0) return section("tradeoff", "Trade-offs", [choices, faint("No cell that is shown has both.")]);
  const { svg, at, width } = plotOf(axisIn(points.map(({ x }) => x), across.measure.metric), axisIn(points.map(({ y }) => y), up.measure.metric),
    "Trade-offs", measureTitle(across.measure), 800, 380);
  const [right, above] = [across, up].map(({ measure }) => (measure.metric.better === "higher" ? 1 : -1));
  const { workload, keys: columns } = shown.view;
  const cases = grouped(points, ({ cell }) => JSON.stringify([!columns.includes("benchmark") && data.cells[cell].keys.benchmark, data.cells[cell].keys[workload]]));
  /** @param {(typeof points)[0]} point */
  const aboutPoint = ({ cell, x, y }) =>
    `${cellName(data.cells[cell].keys)}: ${measureName(across.measure)} ${numberIn(x, across.measure.metric)}, ${measureName(up.measure)} ${numberIn(y, up.measure.metric)}`;
  const unbeaten = [...cases.values()].flatMap((rivals) => {
    const best = rivals.filter((a) => !rivals.some((b) => right * b.x >= right * a.x && above * b.y >= above * a.y && (b.x !== a.x || b.y !== a.y)));
    svg.append(lineThrough(best.toSorted((a, b) => a.x - b.x).map(({ x, y }) => at(x, y)), "var(--faint)", { "stroke-width": 1, "stroke-dasharray": 3 }));
    // Thousands of pale dots would only hide the marked ones.
    for (const point of points.length > 2000 ? best : rivals) {
      svg.append(dot(at(point.x, point.y), point.variant.colour, aboutPoint(point), best.includes(point) ? { class: "best", r: 5, stroke: "var(--ink)" } : { opacity: 0.5 }));
    }
    return best;
  });
  svg.append(...pointLabels(unbeaten.slice(0, 40).map(({ cell, x, y }) => ({ place: at(x, y), name: cellName(data.cells[cell].keys) })), width));
  const [listed, more] = firstOf("unbeaten", unbeaten, 8);
  return section("tradeoff", "Trade-offs", [
    faint(`A ring marks the best trade-offs: no other cell${workload ? ` of that ${keyLabel(workload)}` : ""} is better in one measure and as good in the other.`), choices,
    make("figure", {}, [faint(measureTitle(up.measure)), svg, legendOf(new Set(points.map(({ variant }) => variant)))]),
    make("ul", {}, listed.map((point) => make("li", {}, [swatch(point.variant.colour), aboutPoint(point)]))), ...more,
  ]);
}
