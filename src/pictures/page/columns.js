// What each column was built from and run with.

import { grouped, make, plainTable, section, valueOf } from "./elements.js";
import { swatch } from "./plot.js";
import { data, entryDescriptions, keyLabel, nameOf, valueAt, valueLabel } from "./results.js";
/** @import {Shown} from "./shown.js" */

/** @param {number} entry */
const settingsOf = (entry) => ({ ...entryDescriptions[entry], ...data.cells[data.entries[entry][0]].chosen });

/** @param {Shown} shown */
export function columnsSection({ view, rows }) {
  const values = rows.map(({ table, row, columns }) => columns.filter((column) => valueAt(row, column) !== null).map((column) =>
    ({ variant: table.columns[column], settings: settingsOf(row.entries[column] ?? 0) })));
  // What is the same along a row, such as the size of its model, says nothing of the columns.
  const names = [...new Set([...data.facts.map(({ key }) => key), ...data.cells.flatMap(({ chosen }) => Object.keys(chosen ?? {}))])].filter((key) =>
    key === "build" || values.some((row) => row.some(({ settings }) => valueOf(settings, key) !== valueOf(row[0].settings, key))));
  const keys = names.filter((key) => !view.keys.includes(key) && !(key.startsWith("build_") && names.includes("build")));
  const lines = [...grouped(values.flat(), ({ variant }) => variant)].sort(([a], [b]) => a - b).map(([variant, own]) => [
    [swatch(view.variants[variant].colour), nameOf(view.variants[variant].keys)],
    keys.flatMap((key) => {
      const texts = [...new Set(own.flatMap(({ settings }) => valueOf(settings, key) ?? []))].map((value) => valueLabel(key, value));
      const some = texts.slice(0, 4).join(", ") + (texts.length > 4 ? ` and ${texts.length - 4} more` : "");
      return texts.length === 0 ? [] : [make("span", { className: "setting" }, [make("span", { className: "faint" }, [`${keyLabel(key)} `]), some])];
    }),
  ]);
  return section("columns", "Columns", keys.length === 0 || lines.length === 0 || view.keys.length === 0 ? [] : [plainTable([view.keys.map(keyLabel).join(", "), "Build and settings"], lines, [0, 1])]);
}
