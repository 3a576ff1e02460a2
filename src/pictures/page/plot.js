// Axes, lines and bars. They are drawn at the width of the screen, so that their words keep their size on a phone.

import { make, styled } from "./elements.js";
/** @import {Child} from "./elements.js" */

/** @typedef {{name: string, title: string, better: string, factor: number, suffix: string}} Metric */
/** @typedef {{fraction: (value: number) => number, ticks: [number, string][]}} Axis */

/** @param {string} tag @param {Record<string, string | number>} attributes @param {Child[]} children */
export function shape(tag, attributes, children = []) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  element.append(...children);
  return element;
}

const fourDigits = new Intl.NumberFormat("en", { maximumSignificantDigits: 4, useGrouping: false });
const compact = new Intl.NumberFormat("en", { maximumSignificantDigits: 4, notation: "compact" });

/** @param {number} value @param {{factor: number, suffix: string}} unit */
export function numberIn(value, { factor, suffix }) {
  return `${(Math.abs(value * factor) < 1e5 ? fourDigits : compact).format(value * factor)} ${suffix}`.trim();
}

/** The least and the most. @param {number[]} values */
export const spanOf = (values) => [values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b))];

/** Logarithmic if the values span a factor of 30. @param {number[]} values @param {(value: number) => string} text @returns {Axis} */
export function axisOf(values, text, factor = 1) {
  const [least, most] = spanOf(values);
  const isLogarithmic = least > 0 && most / least > 30;
  const warp = isLogarithmic ? Math.log10 : (/** @type {number} */ value) => value * factor;
  const room = (warp(most) - warp(least)) * 0.06 || Math.abs(warp(most)) * 0.05 || 1;
  const [low, high] = [warp(least) - room, warp(most) + room];
  const power = 10 ** Math.floor(Math.log10((high - low) / 5));
  const round = [1, 2, 5, 10].map((times) => times * power).find((each) => (high - low) / each <= 5.5) ?? power;
  const step = isLogarithmic ? Math.ceil(round) : round;
  const shift = isLogarithmic ? Math.log10(factor) : 0;
  /** @type {[number, string][]} */
  const ticks = [];
  for (let at = Math.ceil((low + shift) / step); at * step <= high + shift && ticks.length < 9; ++at) {
    const value = (isLogarithmic ? 10 ** (at * step) : at * step + 0) / factor;
    ticks.push([value, text(value)]);
  }
  return { fraction: (value) => (warp(value) - low) / (high - low), ticks };
}

/** @param {number[]} values @param {{factor: number, suffix: string}} unit */
export const axisIn = (values, unit) => axisOf(values, (value) => numberIn(value, unit), unit.factor);

/** @param {[number, string][]} ticks Evenly spaced places, each with its name. @returns {Axis} */
export function axisOfNames(ticks) {
  const last = ticks.reduce((most, [place]) => Math.max(most, place), 0);
  return { fraction: (place) => (place + 0.5) / (last + 1), ticks: ticks.toSorted(([a], [b]) => a - b) };
}

/** An empty plot, and where a point lies in it. @param {Axis} across @param {Axis} up @param {string} title @param {string} below */
export function plotOf(across, up, title, below, widest = 560, height = 250) {
  const width = Math.min(widest, document.documentElement.clientWidth - 44);
  const left = 12 + 7 * Math.max(...up.ticks.map(([, text]) => text.length), 1);
  const [right, bottom] = [width - 16, height - (below ? 38 : 22)];
  /** @param {number} x @param {number} y */
  const at = (x, y) => [left + (right - left) * across.fraction(x), bottom - (bottom - 6) * up.fraction(y)].map((each) => Math.round(each * 10) / 10);
  const svg = shape("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": title });
  for (const [value, text] of up.ticks) {
    const y = bottom - (bottom - 6) * up.fraction(value);
    svg.append(shape("path", { class: "grid", d: `M${left} ${y}H${right}` }), shape("text", { x: left - 6, y: y + 4, "text-anchor": "end" }, [text]));
  }
  let free = 0;
  for (const [value, text] of across.ticks) {
    const x = left + (right - left) * across.fraction(value);
    if (x - 3.5 * text.length < free || x + 3.5 * text.length > width) continue;
    svg.append(shape("path", { class: "grid", d: `M${x} 6V${bottom}` }), shape("text", { x, y: bottom + 16, "text-anchor": "middle" }, [text]));
    free = x + 3.5 * text.length + 8;
  }
  svg.append(shape("text", { x: (left + right) / 2, y: height - 4, "text-anchor": "middle" }, [below]));
  return { svg, at, width };
}

/** @param {number[][]} points @param {string} stroke */
export const lineThrough = (points, stroke, more = {}) => shape("polyline", { points: points.join(" "), fill: "none", stroke, "stroke-width": 1.8, ...more });

/** @param {number[]} point @param {string} fill @param {string} title */
export const dot = ([cx, cy], fill, title, more = {}) => shape("circle", { cx, cy, r: 3.2, fill, ...more }, [shape("title", {}, [title])]);

/** @param {string} colour */
export const swatch = (colour) => styled(make("i", { className: "swatch" }), { background: colour });

/** @typedef {{label: string, colour: string, value: number | null, range?: number[], figure: Child[], isWinner: boolean}} Bar */

/** @param {Bar[]} bars */
export function barsOf(bars) {
  const ends = bars.flatMap(({ value, range }) => [value ?? 0, ...(range ?? [])]);
  const low = Math.min(0, ...bars.map(({ value }) => value ?? 0));
  const width = Math.max(0, ...ends) - low || 1;
  /** @param {number} from @param {number} to */
  const span = (from, to) => ({ left: `${(100 * (Math.max(from, low) - low)) / width}%`, width: `${(100 * (to - Math.max(from, low))) / width}%` });
  return make("div", { className: "bars" }, bars.flatMap(({ label, colour, value, range, figure, isWinner }) => [
    make("span", { className: isWinner ? "winner" : "" }, [isWinner ? `★ ${label}` : label]),
    make("span", { className: "track" }, value === null ? [] : [
      styled(make("i"), { background: colour, ...span(Math.min(0, value), Math.max(0, value)) }),
      ...(range ? [styled(make("i", { className: "whisker" }), span(range[0], range[1]))] : []),
    ]),
    make("span", {}, figure),
  ]));
}
