// The page of a history, from the data that history_page.cpp wrote.

import { button, byId, change, chooser, counted, faint, firstOf, isFound, loadData, make, page, resetButton, searchBox, section, start } from "./elements.js";
import { axisIn, axisOfNames, dot, lineThrough, numberIn, plotOf, shape } from "./plot.js";
/** @import {Metric} from "./plot.js" */

/**
 * @typedef {{index: number, from: number, state: string, isWorse: boolean, text: string}} Finding
 * @typedef {object} Series Its heights count `step`s from `low`, and each of its `points` counts from the one before.
 * @property {string} label
 * @property {Metric} metric
 * @property {number} attached
 * @property {number[]} points
 * @property {number} low
 * @property {number} step
 * @property {number[]} levels
 * @property {number[]} [values]
 * @property {number[]} [below]
 * @property {number[]} [above]
 * @property {number[][]} plateaus
 * @property {Finding[]} findings
 * @typedef {{title: string, state: string, isOpen: boolean, findings: number[][]}} Item
 */

/** @type {{series: Series[], items: Item[], points: [name: string, date: string, subject: string][], warnings: string[]}} */
const trends = await loadData();

/** @param {Series} series */
const isShown = ({ label }) => isFound(label) && (page.view.get("series") ?? label) === label;

/** @param {Finding} finding */
const isOpen = ({ state, isWorse }) => state === "proven" && isWorse;

/** @param {Finding} finding @param {(x: number, y: number) => number[]} at @param {number} level */
function findingMark(finding, at, level) {
  const [left, right] = [finding.from, finding.index].map((index) => at(index - 0.5, level)[0]);
  const isSettled = ["proven", "accepted", "fixed"].includes(finding.state);
  const colour = isSettled && !isOpen(finding) && finding.isWorse ? "var(--faint)" : `var(--${finding.isWorse ? "bad" : "good"})`;
  const title = shape("title", {}, [`${finding.state}: ${finding.text}`]);
  if (left < right) return shape("rect", { class: finding.state, x: left, y: 6, width: right - left, height: 182, fill: colour, opacity: isSettled ? 0.2 : 0.07 }, [title]);
  return shape("path", { class: finding.state, d: `M${right} 6v182`, stroke: colour, "stroke-width": 2.5, ...(isSettled ? {} : { opacity: 0.35, "stroke-dasharray": 4 }) }, [title]);
}

/** @param {Series} series */
function trendChart(series) {
  const isPlain = page.view.has("plain") && series.values !== undefined;
  const heights = ((isPlain && series.values) || series.levels).map((height) => series.low + height * series.step);
  let number = 0;
  const points = series.points.map((gap) => trends.points[(number += gap)]);
  const [lows, highs] = [series.below, series.above].map((reach) => heights.map((height, i) => height + (isPlain ? 0 : (reach?.[i] ?? 0) * series.step)));
  const hasDates = points[0][1] !== points[series.attached - 1][1];
  const { svg, at } = plotOf(axisOfNames(points.map(([name, date], i) => [i, hasDates ? date : name])), axisIn([...lows, ...highs], series.metric), series.label, "", 560, 210);
  /** @param {number[]} values */
  const path = (values) => values.slice(0, series.attached).map((value, i) => at(i, value));
  svg.append(
    shape("polygon", { points: [...path(highs), ...path(lows).reverse()].join(" "), fill: "var(--faint)", opacity: 0.22 }),
    ...series.findings.filter(({ state }) => state !== "dismissed").map((finding) => findingMark(finding, at, heights[0])),
    lineThrough(path(heights), "var(--faint)", { class: "trend", "stroke-width": 1 }),
    ...(isPlain ? [] : series.plateaus).map(([begin, end, level]) => lineThrough([at(begin - 0.4, level), at(end - 0.6, level)], "var(--ink)")),
  );
  /** @param {number} i */
  const about = (i) => `${numberIn(heights[i], series.metric)} at ${[...new Set(points[i].filter(Boolean))].join(" · ")}${i < series.attached ? "" : " (not on the branch)"}`;
  for (let i = series.attached > 80 ? series.attached : 0; i < points.length; ++i) {
    svg.append(dot(at(i, heights[i]), i < series.attached ? "var(--faint)" : "none", about(i), { r: 2.4, stroke: "var(--faint)" }));
  }
  const reading = faint(about(series.attached - 1));
  svg.onpointermove = ({ clientX }) => {
    const box = svg.getBoundingClientRect();
    const x = ((clientX - box.left) / box.width) * Number(svg.getAttribute("viewBox")?.split(" ")[2]);
    const [first, last] = [0, points.length - 1].map((i) => at(i, heights[0])[0]);
    reading.textContent = about(Math.min(points.length - 1, Math.max(0, Math.round(((x - first) / (last - first || 1)) * (points.length - 1)))));
  };
  return make("figure", {}, [make("h3", {}, [series.label]), faint(series.metric.title), svg, reading]);
}

/** @param {string} id @param {string} title @param {(item: Item) => boolean} belongs */
function itemsSection(id, title, belongs) {
  const items = trends.items.filter(belongs).map((item) => ({ ...item, findings: item.findings.filter(([series]) => isShown(trends.series[series])) })).filter(({ findings }) => findings.length > 0);
  const [first, more] = firstOf(id, items, 6);
  const cards = first.map((item, place) => {
    const [lines, further] = firstOf(`${id}-${place}`, item.findings, 4);
    return make("article", {}, [make("h3", { className: item.isOpen ? "bad" : "" }, [item.title]), make("ul", {}, lines.map(([series, finding]) => {
      const { label, findings } = trends.series[series];
      return make("li", {}, [button([make("span", {}, [label]), make("b", {}, [findings[finding].text])], () => change({ series: label }))]);
    })), ...further, ...(item.isOpen ? [] : [faint(item.state)])]);
  });
  return section(id, `${title} (${items.length})`, cards.length === 0 ? [] : [make("div", { className: "cards" }, cards), ...more]);
}

function renderHistory() {
  const shown = trends.series.filter(isShown).toSorted((a, b) => Number(b.findings.some(isOpen)) - Number(a.findings.some(isOpen)));
  const [first, more] = firstOf("charts", shown, 12);
  const hasRatios = trends.series.some(({ values }) => values);
  byId("switch").replaceChildren(...(hasRatios ? [chooser("plain", "", [["", "Paired with the anchor"], ["1", "Plain values"]])] : []));
  byId("switch").querySelector("select")?.setAttribute("aria-label", "What the charts show");
  const legend = page.view.has("plain") ? "Plain values move with the machine, too." : "Bold lines are the levels between steps. A solid mark is a proven step, and a pale one is a suspect.";
  byId("content").replaceChildren(
    ...trends.warnings.map((text) => make("p", { className: "unsure" }, [`⚠ ${text}`])),
    ...itemsSection("open", "Open regressions", (item) => item.isOpen),
    ...section("charts", shown.length === trends.series.length ? "Series" : `${shown.length} of ${counted(trends.series.length, "chart")}`,
      [faint(shown.length > 0 ? legend : "No series matches."), make("div", { className: "cards" }, first.map(trendChart)), ...more]),
    ...itemsSection("suspects", "Suspects", ({ state }) => state === "suspect" || state === "unproven"),
    ...itemsSection("settled", "Settled", (item) => !item.isOpen && item.state !== "suspect" && item.state !== "unproven"),
  );
}

byId("controls").append(searchBox(), make("span", { id: "switch" }), resetButton());
start(renderHistory, () => {});
