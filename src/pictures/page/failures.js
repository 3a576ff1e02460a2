// The cells with a failed run: how many each column has, and why they failed.

import { button, change, firstOf, grouped, identityOf, make, plainTable, section } from "./elements.js";
import { cellName, data, keyLabel, nameOf } from "./results.js";
/** @import {Shown} from "./shown.js" */

/** @param {Shown} shown */
export function failuresSection(shown) {
  const inSight = new Set([...shown.places.keys()].map((entry) => data.entries[entry][0]));
  const failures = data.cells.filter((cell, i) => cell.hasFailed && (shown.isWhole || inSight.has(i))).flatMap(({ keys, runs }) =>
    [...grouped(runs.filter((run) => run[2] !== "ok"), (run) => run[2])].map(([status, own]) => ({ keys, status, evidence: own[own.length - 1][5] ?? "" })));
  const byStatus = grouped(failures, ({ status }) => status);
  const byColumn = grouped(failures, ({ keys }) => nameOf(Object.fromEntries(Object.entries(keys).filter(([key]) => shown.view.keys.includes(key)))));
  const counts = plainTable([shown.view.keys.map(keyLabel).join(", "), ...byStatus.keys()], [...byColumn].sort(([, a], [, b]) => b.length - a.length).map(([name, own]) =>
    [[name], ...[...byStatus.keys()].map((wanted) => [`${own.filter(({ status }) => status === wanted).length || ""}`])]), [0]);
  const lists = [...byStatus].map(([status, cells]) => {
    const [first, more] = firstOf(`failures-${status}`, cells, 4);
    return make("article", {}, [make("h3", { className: "bad" }, [`${status} (${cells.length})`]), make("ul", {}, first.map(({ keys, evidence }) =>
      make("li", {}, [button([cellName(keys)], () => change({ open: identityOf(keys) })), make("pre", {}, [evidence])]))), ...more]);
  });
  const summary = byColumn.has("") && byColumn.size === 1 ? [] : [make("article", { className: "counts" }, [make("h3", {}, ["In each column"]), make("div", { className: "scroller" }, [counts])])];
  return section("failures", "Failed cells", lists.length === 0 ? [] : [make("div", { className: "cards" }, [...summary, ...lists])]);
}
