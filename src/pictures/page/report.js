// Puts a report's page together.

import { chartsSection, tradeoffSection } from "./charts.js";
import { addControls, renderControls } from "./controls.js";
import { opened, showCell } from "./detail.js";
import { byId, faint, make, page, section, start } from "./elements.js";
import { explanationsSection } from "./flames.js";
import { headlineOf, overviewSection } from "./overview.js";
import { data, select } from "./results.js";
import { failuresSection, tablesSection } from "./tables.js";

const ownHeadline = byId("headline").textContent ?? "";
let current = select();

function renderReport() {
  current = select();
  if (page.view.has("open") && opened()[1] < 0) current.gone.push(`the cell ${page.view.get("open")}`);
  const warnings = current.gone.map((what) => `These results no longer have ${what}, so that part of the link is left out.`);
  byId("headline").textContent = headlineOf(current, ownHeadline);
  renderControls(current);
  byId("content").replaceChildren(
    ...[...warnings, ...data.warnings].map((text) => make("p", { className: "unsure" }, [`⚠ ${text}`])),
    ...overviewSection(current),
    ...explanationsSection(),
    ...tablesSection(current),
    ...tradeoffSection(current),
    ...chartsSection(current),
    ...failuresSection(current),
    ...section("notes", "Notes", data.notes.map(faint)),
  );
}

addControls();
start(renderReport, () => showCell(current));
