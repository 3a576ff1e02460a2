// The data that history_page.cpp wrote.

import { loadData } from "./elements.js";
/** @import {Metric} from "./plot.js" */

/**
 * @typedef {{index: number, from: number, state: string, verdict: string, isWorse: boolean, text: string}} Finding
 * @typedef {object} Series
 * @property {string} id
 * @property {string} label
 * @property {string} unit
 * @property {Metric} metric
 * @property {number} attached
 * @property {number[]} points Their places in the list of all points.
 * @property {number[]} values
 * @property {number[]} [levels] This and the next two if it was measured beside an anchor.
 * @property {number[]} [lows]
 * @property {number[]} [highs]
 * @property {number[][]} plateaus
 * @property {Finding[]} findings
 * @typedef {{title: string, state: string, isOpen: boolean, blocks: boolean, findings: number[][]}} Item
 */

/** @type {{series: Series[], items: Item[], points: [name: string, date: string, subject: string, hash: string][], caption: string, advice: string, command: string, warnings: string[]}} */
export const trends = await loadData();

// Each is written as its distance from the one before, which packs well.
for (const { points } of trends.series) {
  for (let i = 1; i < points.length; ++i) points[i] += points[i - 1];
}

/** @param {Finding} finding */
export const isOpen = ({ state, isWorse }) => state === "proven" && isWorse;

/** @param {{state: string}} finding */
export const isPending = ({ state }) => state === "suspect" || state === "unproven";
