// The page of a history.

import { button, byId, change, chooser, faint, firstOf, isFound, liftButton, make, page, refill, resetButton, searchBox, section, start, wordsNotIn } from "./elements.js";
import { trendChart } from "./trend_chart.js";
import { isOpen, isPending, trends } from "./trends.js";
/** @import {Item, Series} from "./trends.js" */

const hasAnchor = trends.series.some(({ levels }) => levels);

/** @param {Series} series */
const isChosen = ({ id }) => (page.view.get("series") ?? id) === id;

/** Those of its findings that the search and the chosen series leave. @param {Item} item */
const findingsShown = (item) => item.findings.filter(([place, number]) => {
  const series = trends.series[place];
  const { index, verdict, text } = series.findings[number];
  return isChosen(series) && isFound([series.id, item.title, verdict, text, ...trends.points[series.points[index]]].join(" "));
});

/**
 * Each series with the point that the search names, or -1. Nearly every series has every commit, so names go first.
 * @returns {[Series, number][]}
 */
function seriesShown() {
  const chosen = trends.series.filter(isChosen);
  const named = chosen.filter(({ id }) => isFound(id));
  if (named.length > 0) return named.map((series) => [series, -1]);
  const atFindings = new Map(trends.items.flatMap(findingsShown).map(([place, number]) => [trends.series[place], trends.series[place].findings[number].index]));
  /** For the words that a series' name lacks, whether each point has them. @type {Map<string, boolean[]>} */
  const matches = new Map();
  return chosen.map((series) => {
    const words = wordsNotIn(series.id);
    const hits = matches.get(`${words}`) ?? trends.points.map((point) => wordsNotIn(point.join(" "), words).length === 0);
    matches.set(`${words}`, hits);
    return /** @type {[Series, number]} */ ([series, atFindings.get(series) ?? series.points.findLastIndex((point) => hits[point])]);
  }).filter(([, found]) => found >= 0);
}

/** @param {string} id @param {string} title @param {(item: Item) => boolean} belongs */
function itemsSection(id, title, belongs) {
  const items = trends.items.filter(belongs).map((item) => ({ ...item, findings: findingsShown(item) })).filter(({ findings }) => findings.length > 0);
  const [first, more] = firstOf(id, items, 6);
  const cards = first.map((item, place) => {
    const [lines, further] = firstOf(`${id}-${place}`, item.findings, 4);
    const list = make("ul", {}, lines.map(([series, number]) => {
      const { id: name, label, findings } = trends.series[series];
      const says = make("b", {}, [findings[number].text, make("small", {}, [findings[number].verdict])]);
      return make("li", {}, [button([make("span", {}, [label]), says], () => change({ series: name }), "", `finding-${series}-${number}`)]);
    }));
    const mend = trends.command && item.title === trends.items[0].title && (item.isOpen || item.blocks) ? [faint(trends.advice), make("pre", {}, [trends.command])] : [];
    return make("article", {}, [make("h3", { className: item.isOpen ? "bad" : (item.blocks ? "unsure" : "") }, [item.title]), list, ...further, ...mend]);
  });
  return section(id, `${title} (${items.length})`, cards.length === 0 ? [] : [make("div", { className: "cards" }, cards), ...more]);
}

function legend() {
  const paired = "Each commit was measured beside one fixed commit, the anchor. A chart shows its level, which is the value with the machine's changes taken out, and the grey band is the level's 95% interval.";
  const marks = "A bold line is the median between two steps. An upright mark is a step, and a shaded area is a creep: orange is worse, blue is better, grey is accepted or fixed, and a dashed or pale one is a suspect. A triangle is a point beyond the scale.";
  const use = "Tap or click a point to pin it, or use the arrow keys and Enter.";
  const text = [...(hasAnchor ? [page.view.has("plain") ? "These are the values as they were measured, so they move with the machine too." : paired] : []), marks, use].join(" ");
  // On a phone it would fill the screen.
  return window.innerWidth < 700 ? make("details", {}, [make("summary", {}, ["How to read the charts"]), faint(text)]) : faint(text);
}

/** @param {Series} series */
const urgencyOf = ({ findings }) => 2 * Number(findings.some(isOpen)) + Number(findings.some(isPending));

function renderHistory() {
  const shown = seriesShown().toSorted(([a], [b]) => urgencyOf(b) - urgencyOf(a));
  const [first, more] = firstOf("charts", shown, 12);
  refill(byId("switch"), hasAnchor ? [chooser("plain", "", [["", "Paired with the anchor"], ["1", "Plain values"]])] : []);
  byId("switch").querySelector("select")?.setAttribute("aria-label", "What the charts show");
  byId("in-force").replaceChildren(...["series", "point"].filter((name) => page.view.has(name)).map((name) => liftButton(name, `${name} = ${page.view.get(name)}`, "search")));
  byId("content").replaceChildren(
    ...trends.warnings.map((text) => make("p", { className: "unsure" }, [`⚠ ${text}`])),
    faint(trends.caption && `All series have ${trends.caption}.`),
    ...itemsSection("open", "Open regressions", (item) => item.isOpen),
    ...itemsSection("suspects", "Suspects", isPending),
    ...section("charts", shown.length === trends.series.length ? "Series" : `${shown.length} of ${trends.series.length} series`,
      [shown.length > 0 ? legend() : faint("No series and no commit matches."), make("div", { className: "cards" }, first.map(([series, found]) => trendChart(series, found))), ...more]),
    ...itemsSection("settled", "Settled", (item) => !item.isOpen && !isPending(item)),
  );
}

byId("controls").append(searchBox(), make("span", { id: "switch" }), resetButton(), make("div", { id: "in-force" }));
start(renderHistory, () => {});
