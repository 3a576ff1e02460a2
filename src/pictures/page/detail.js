// The dialog with one cell's runs, command and machine.

import { button, byId, identityOf, make, page, plainTable } from "./elements.js";
import { cellName, data, entryKeys, nameOf } from "./results.js";
/** @import {Cell} from "./results.js" */
/** @import {Shown} from "./shown.js" */

/** The entry and the cell that the link names; -1 for what it does not. */
export function opened() {
  const wanted = page.view.get("open");
  if (wanted === null) return [-1, -1];
  const entry = entryKeys.findIndex((keys) => identityOf(keys) === wanted);
  return [entry, entry >= 0 ? data.entries[entry][0] : data.cells.findIndex(({ keys }) => identityOf(keys) === wanted)];
}

/** Each run with its value, and that of the reference in the same round. @param {Cell} cell @param {number} entry @param {number} reference @param {string} name */
function runsTable(cell, entry, reference, name) {
  const own = data.entries[entry]?.[8];
  const others = reference === entry ? undefined : data.entries[reference]?.[8];
  const theirRuns = others ? data.cells[data.entries[reference][0]].runs : [];
  const isPaired = cell.runs.some(([, pairing]) => pairing > 0) && others !== undefined;
  const rows = cell.runs.map(([round, pairing, status, started, , evidence = "", log = ""], i) => [
    [`${round}`],
    ...(own ? [[own[i]]] : []),
    ...(isPaired ? [[others[theirRuns.findIndex((run) => pairing > 0 && run[1] === pairing)] ?? ""]] : []),
    [status, make("small", {}, [`${started} ${log}`]), ...(evidence ? [make("pre", {}, [evidence])] : [])],
  ]);
  const headings = ["Round", ...(own ? ["Value"] : []), ...(isPaired ? [name] : []), "Status"];
  return plainTable(headings, rows, [headings.length - 1]);
}

/** @param {Shown} shown */
export function showCell(shown) {
  const dialog = /** @type {HTMLDialogElement} */ (byId("detail"));
  const [entry, position] = opened();
  const cell = data.cells[position];
  if (!cell) return dialog.close();
  /** @param {string} title @param {string} text */
  const part = (title, text) => (text ? [make("h3", {}, [title]), make("pre", {}, [text])] : []);
  const [place, column = 0] = shown.places.get(entry) ?? [];
  const name = place && place.reference >= 0 ? nameOf(shown.view.variants[place.table.columns[place.reference]].keys) : "";
  const [heat = "", , , detail = `${heat.replace("?", "")}, as logged`] = place?.heats[column] ?? [];
  const against = place && name && place.reference !== column && heat ? `Against ${name}: ${detail}` : "";
  const finding = data.changes.find((each) => each.entry === entry);
  const value = entry < 0 ? [] : [data.entries[entry][3], data.entries[entry][6], against, finding?.detail].filter(Boolean);
  const machines = [...new Set(cell.runs.map((run) => run[4]))].map((id) => Object.entries(data.machines[id] ?? {}));
  dialog.replaceChildren(
    button(["Close"], () => dialog.close(), "plain-button"),
    make("h2", {}, [cellName(entryKeys[entry] ?? cell.keys, " · ")]),
    ...part("Value", value.join("\n")),
    ...part("Why the gate fails", data.newFailures.filter(([failed]) => failed === position).map(([, status, evidence]) => `${status}: ${evidence}`).join("\n")),
    ...part("Accepted", finding?.accepted ?? ""),
    ...part("Facts", entry < 0 ? "" : Object.entries(data.keySets[data.entries[entry][2]]).map((fact) => fact.join(": ")).join("\n")),
    ...part("Resources", Object.entries(cell.resources ?? {}).map((each) => each.join(": ")).join("\n")),
    ...part("Command", cell.command),
    make("h3", {}, ["Runs"]),
    runsTable(cell, entry, place?.row.entries[place.reference] ?? -1, name),
    ...part("Machine", machines.map((facts) => facts.map((fact) => fact.join(": ")).join("\n")).join("\n\n")),
  );
  if (!dialog.open) dialog.showModal();
}
