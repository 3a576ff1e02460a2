// The chart of one series, whose points can be read by mouse, touch and keyboard.

import { change, faint, make, page } from "./elements.js";
import { axisIn, axisOfNames, dot, lineThrough, plotOf, shape, spanOf } from "./plot.js";
import { isOpen, isPending, trends } from "./trends.js";
/** @import {Finding, Series} from "./trends.js" */

/** @param {number[]} values */
const middleOf = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** The heights that a chart has room for. Stray points far beyond all lasting levels would flatten the rest. @param {number[]} heights */
function roomFor(heights) {
  const width = heights.length < 15 ? 3 : 5;
  if (heights.length < 6) return [-Infinity, Infinity];
  const [low, high] = spanOf(heights.slice(width - 1).map((_, i) => middleOf(heights.slice(i, i + width))));
  return [low - Math.max(2 * (high - low), Math.abs(low) / 2), high + Math.max(2 * (high - low), Math.abs(high) / 2)];
}

/** @param {Finding} finding @param {(x: number) => number} across */
function findingMark(finding, across) {
  const [left, right] = [finding.from, finding.index].map((index) => across(index - 0.5));
  const isSettled = !isPending(finding);
  const colour = isSettled && !isOpen(finding) && finding.isWorse ? "var(--faint)" : `var(--${finding.isWorse ? "bad" : "good"})`;
  const title = shape("title", {}, [`${finding.verdict}: ${finding.text}`]);
  if (left < right) return shape("rect", { class: finding.state, x: left, y: 6, width: right - left, height: 182, fill: colour, opacity: isSettled ? 0.2 : 0.07 }, [title]);
  return shape("path", { class: finding.state, d: `M${right} 6v182`, stroke: colour, "stroke-width": 2.5, ...(isSettled ? {} : { opacity: 0.5, "stroke-dasharray": 4 }) }, [title]);
}

/** The value as it is stored, and what else is known of the point. @param {Series} series @param {number} i */
function readingOf({ points, values, levels, lows, highs, unit, attached, findings }, i) {
  /** @param {number} value */
  const rounded = (value) => Number(value.toPrecision(4));
  const [name, date, subject] = trends.points[points[i]];
  const parts = [`${`${values[i]} ${unit}`.trim()} at ${[...new Set([name, name.startsWith(date) ? "" : date, subject].filter(Boolean))].join(" · ")}`];
  if (levels && lows && highs) parts.push(`level ${rounded(levels[i])}${lows[i] < highs[i] ? ` [${rounded(lows[i])}, ${rounded(highs[i])}]` : ""} ${unit}`.trim());
  if (i >= attached) parts.push("not on the branch");
  for (const { index, verdict, text } of findings) if (index === i) parts.push(`${verdict}: ${text}`);
  return parts.join("; ");
}

/** For links: a point's name, with a number if an earlier point has it too. @param {Series} series */
function pointIds({ points }) {
  const counts = new Map();
  return points.map((point) => {
    const name = trends.points[point][0];
    counts.set(name, (counts.get(name) ?? 0) + 1);
    return counts.get(name) > 1 ? `${name} (${counts.get(name)})` : name;
  });
}

/**
 * A mouse and the arrow keys read points. A tap, a click or Enter pins one, in every chart and in the link.
 * @param {SVGElement} svg @param {Series} series @param {(i: number) => number[]} placeOf @param {number} found The point that the search names, or -1.
 */
function addReading(svg, series, placeOf, found) {
  const ids = pointIds(series);
  const pinned = ids.indexOf(page.view.get("point") ?? "");
  const resting = [pinned, found].find((i) => i >= 0) ?? series.attached - 1;
  const reading = make("p", { className: "reading" });
  const cursor = shape("circle", { class: "cursor", r: 5.5, fill: "none", stroke: "var(--ink)", "stroke-width": 1.5 });
  let shown = resting;
  /** @param {number} i */
  const show = (i) => {
    shown = Math.min(ids.length - 1, Math.max(0, i));
    reading.textContent = readingOf(series, shown);
    placeOf(shown).forEach((value, axis) => cursor.setAttribute(axis === 0 ? "cx" : "cy", `${value}`));
    Object.assign(svg, { ariaValueNow: `${shown + 1}`, ariaValueText: reading.textContent });
  };
  /** @param {MouseEvent} event */
  const showNearest = ({ clientX }) => {
    const box = svg.getBoundingClientRect();
    const x = ((clientX - box.left) / box.width) * Number(svg.getAttribute("viewBox")?.split(" ")[2]);
    const [first, last] = [0, ids.length - 1].map((i) => placeOf(i)[0]);
    show(Math.round(((x - first) / (last - first || 1)) * (ids.length - 1)));
  };
  const pin = () => shown === pinned || change({ point: ids[shown] });
  Object.assign(svg, { id: `chart-${trends.series.indexOf(series)}`, tabIndex: 0, role: "slider", ariaValueMin: "1", ariaValueMax: `${ids.length}` });
  svg.append(cursor);
  svg.onpointermove = showNearest;
  svg.onpointerleave = () => show(resting);
  svg.onclick = (event) => {
    showNearest(event);
    pin();
  };
  svg.onkeydown = (event) => {
    const step = new Map([["ArrowLeft", -1], ["ArrowRight", 1], ["PageUp", -10], ["PageDown", 10], ["Home", -ids.length], ["End", ids.length]]).get(event.key);
    if (event.altKey || event.ctrlKey || event.metaKey || (!step && event.key !== "Enter" && event.key !== " ")) return;
    event.preventDefault();
    if (step) show(shown + step);
    else pin();
  };
  show(resting);
  return reading;
}

/** @param {Series} series @param {number} found The point that the search names, or -1. */
export function trendChart(series, found) {
  const isPlain = page.view.has("plain") && series.levels !== undefined;
  const heights = (!isPlain && series.levels) || series.values;
  const [lows, highs] = [series.lows, series.highs].map((ends) => (!isPlain && ends) || heights);
  const [floor, ceiling] = roomFor(heights);
  const [least, most] = spanOf([...heights, ...lows, ...highs].filter((height) => floor <= height && height <= ceiling));
  const points = series.points.map((point) => trends.points[point]);
  const hasDates = points[0][1] !== points[series.attached - 1][1];
  const plot = plotOf(axisOfNames(points.map(([name, date], i) => [i, hasDates ? date : name])), axisIn([least, most], series.metric), series.label, "", 560, 210);
  /** @param {number} i @param {number} height */
  const at = (i, height) => {
    const [x, y] = plot.at(i, Math.min(most, Math.max(least, height)));
    return [x, height > most ? 10 : (height < least ? 184 : y)];
  };
  /** @param {number[]} values */
  const path = (values) => values.slice(0, series.attached).map((value, i) => at(i, value));
  plot.svg.append(
    shape("polygon", { points: [...path(highs), ...path(lows).reverse()].join(" "), fill: "var(--faint)", opacity: 0.22 }),
    ...series.findings.filter(({ state }) => state !== "dismissed").map((finding) => findingMark(finding, (i) => at(i, least)[0])),
    lineThrough(path(heights), "var(--faint)", { class: "trend", "stroke-width": 1 }),
    ...(isPlain ? [] : series.plateaus).map(([begin, end, level]) => lineThrough([at(begin - 0.4, level), at(end - 0.6, level)], "var(--ink)")),
  );
  heights.forEach((height, i) => {
    const [x, y] = at(i, height);
    if (height < least || height > most) {
      plot.svg.append(shape("path", { class: "beyond", d: `M${x} ${y}m-5 ${height > most ? "4l5 -9l5 9" : "-4l5 9l5 -9"}z`, fill: "var(--ink)" }, [shape("title", {}, [readingOf(series, i)])]));
    } else if (series.attached <= 80 || i >= series.attached) {
      plot.svg.append(dot([x, y], i < series.attached ? "var(--faint)" : "none", readingOf(series, i), { r: 2.4, stroke: "var(--faint)" }));
    }
  });
  const reading = addReading(plot.svg, series, (i) => at(i, heights[i]), found);
  return make("figure", {}, [make("h3", {}, [series.label]), faint(series.metric.title), plot.svg, reading]);
}
