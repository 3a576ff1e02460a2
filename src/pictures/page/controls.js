// The search box and the filters of a report's page.

import { button, byId, change, chooser, counted, identityOf, liftButton, linkTo, make, page, refill, resetButton, searchBox } from "./elements.js";
import { swatch } from "./plot.js";
import { data, keyLabel, keyValues, nameOf, valueLabel } from "./results.js";
/** @import {Shown} from "./shown.js" */

const statuses = [...new Set(data.cells.flatMap((cell) => cell.runs.map((run) => run[2])))];

/** @param {Shown} shown */
function keyChoosers({ view }) {
  return [...keyValues].filter(([key, values]) => values.size > 1 && !view.keys.includes(key)).map(([key, values]) => {
    const options = [["", "all"], ...[...values].map((value) => [value, valueLabel(key, value)])];
    return data.facts.some((fact) => fact.key === key && fact.isSize) ? chooser(`upto.${key}`, `${keyLabel(key)} up to`, options) : chooser(`key.${key}`, keyLabel(key), options);
  });
}

/** @param {Shown} shown */
function columnTicks({ view }) {
  const hidden = page.view.getAll("hide");
  const identities = view.variants.map(({ keys }) => identityOf(keys));
  const ticks = view.variants.map(({ keys, colour }, i) => {
    const box = make("input", { type: "checkbox", id: `tick-${i}`, checked: !hidden.includes(identities[i]) });
    box.onchange = () => change({ hide: box.checked ? hidden.filter((each) => each !== identities[i]) : [...hidden, identities[i]] });
    return make("label", {}, [box, swatch(colour), nameOf(keys)]);
  });
  const all = button([hidden.length > 0 ? "Tick all" : "Untick all"], () => change({ hide: hidden.length > 0 ? null : identities }), "good", "tick-all");
  return ticks.length < 2 ? [] : [make("fieldset", {}, [make("legend", {}, ["Columns to compare"]), ...ticks, all])];
}

/** @param {Shown} shown */
function viewChoosers({ view }) {
  const compete = chooser("compete", "Keys that compete", data.views.map(({ keys }) => [keys.join(), keys.map(keyLabel).join(" and ") || "none"]));
  const select = compete.querySelector("select");
  if (select) select.onchange = () => change({ compete: select.selectedIndex === 0 ? null : select.value, hide: null, baseline: null });
  const usual = view.variants.some((variant) => variant.isBaseline) ? "as measured" : "the best of each row";
  const baseline = chooser("baseline", "Baseline", [["", usual], ...view.variants.map(({ keys }) => [identityOf(keys), nameOf(keys)])]);
  return [...(data.views.length > 1 ? [compete] : []), ...(view.hasAllPairs && view.variants.length > 1 ? [baseline] : [])];
}

/** Each filter in force, as a button that lifts it. Its own control may be folded away, or not be offered in this view. */
function filtersInForce() {
  return [...new Set(page.view.keys())].flatMap((name) => {
    const [value, key] = [page.view.get(name) ?? "", name.slice(name.indexOf(".") + 1)];
    const text = new Map([
      ["key", `${keyLabel(key)} = ${valueLabel(key, value) || "none"}`], ["upto", `${keyLabel(key)} up to ${valueLabel(key, value)}`],
      ["status", `status = ${value}`], ["hide", `${counted(page.view.getAll("hide").length, "column")} unticked`],
    ]).get(name.split(".")[0]);
    return text ? [liftButton(name, text, "toggle")] : [];
  });
}

/** The way past the many stops of the tables. */
export function renderContents() {
  byId("contents").replaceChildren(...[...document.querySelectorAll("#content > section > h2")].map((heading) =>
    linkTo(heading.textContent ?? "", /** @type {HTMLElement} */ (heading))));
}

/** @param {Shown} shown */
export function renderControls(shown) {
  const status = statuses.length > 1 ? [chooser("status", "status", [["", "all"], ...statuses.map((each) => [each, each])])] : [];
  refill(byId("filters"), [make("div", { className: "choices" }, [...keyChoosers(shown), ...status, ...viewChoosers(shown)]), ...columnTicks(shown)]);
  byId("in-force").replaceChildren(...filtersInForce());
}

/** The filters would push the results off the first screen, so they start folded unless the link sets some. */
export function addControls() {
  const filters = make("div", { id: "filters", hidden: window.innerWidth < 700 || [...page.view.keys()].every((name) => name === "open") });
  const toggle = button(["Filters and columns"], () => {
    filters.hidden = !filters.hidden;
    toggle.ariaExpanded = `${!filters.hidden}`;
  }, "plain-button", "toggle");
  toggle.ariaExpanded = `${!filters.hidden}`;
  byId("controls").append(searchBox(), toggle, resetButton(), make("div", { id: "in-force" }), filters, make("nav", { id: "contents", ariaLabel: "Sections" }));
}
