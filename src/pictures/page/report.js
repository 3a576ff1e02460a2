// Puts a report's page together.

import { chartsSection, hasCurves, tradeoffSection } from "./charts.js";
import { columnsSection } from "./columns.js";
import { addControls, renderContents, renderControls } from "./controls.js";
import { opened, showCell } from "./detail.js";
import { byId, faint, make, page, refill, section, start } from "./elements.js";
import { failuresSection } from "./failures.js";
import { explanationsSection } from "./flames.js";
import { headlineOf, overviewSection } from "./overview.js";
import { data } from "./results.js";
import { select } from "./shown.js";
import { keepHeadingsInView, tablesSection } from "./tables.js";

const ownHeadline = byId("headline").textContent ?? "";
/** @type {import("./shown.js").Shown} */
let current;

function renderReport() {
  current = select();
  if (page.view.has("open") && opened()[1] < 0) current.gone.push(`the cell ${page.view.get("open")}`);
  const warnings = current.gone.map((what) => `These results no longer have ${what}, so that part of the link is left out.`);
  byId("headline").textContent = headlineOf(current, ownHeadline);
  renderControls(current);
  const [overview, charts] = [[...overviewSection(current), ...explanationsSection(current)], chartsSection(current)];
  const values = [...tablesSection(current), ...columnsSection(current), ...tradeoffSection(current)];
  let parts = [overview, values, charts];
  // Curves say more than their tables, and only a list of changes comes before them.
  if (current.view.charts.some(hasCurves)) parts = data.changes.length > 0 ? [overview, charts, values] : [charts, overview, values];
  refill(byId("content"), [
    ...[...warnings, ...data.warnings].map((text) => make("p", { className: "unsure" }, [`⚠ ${text}`])),
    ...parts.flat(), ...failuresSection(current), ...section("notes", "Notes", data.notes.map(faint)),
  ]);
  renderContents();
  keepHeadingsInView();
}

addControls();
window.addEventListener("scroll", keepHeadingsInView, { passive: true });
start(renderReport, () => showCell(current));
