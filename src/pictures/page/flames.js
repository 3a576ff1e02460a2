// The causes of changes, each with a differential flame graph.

import { button, faint, make, section, skippable, styled } from "./elements.js";
import { data } from "./results.js";
/** @import {Flame} from "./results.js" */
/** @import {Shown} from "./shown.js" */

/** @param {Flame} flame @param {boolean} isBefore Its growth is then that from the change back to the baseline. */
function readingOf([name, , , width, growth], isBefore) {
  const percent = isBefore ? -100 * growth : 100 / (1 - growth) - 100;
  const lone = isBefore ? "removed" : "new";
  return `${name}: ${(100 * width).toFixed(1)}% of the cost, ${growth >= 1 ? lone : `${percent > 0 ? "+" : ""}${percent.toFixed(0)}%`}`;
}

/** @param {Flame[]} flames @param {boolean} isBefore */
function flameGraph(flames, isBefore) {
  if (flames.length === 0) return [];
  const reading = make("p", { className: "reading", ariaLive: "polite" });
  /** @param {number} from @param {number} width */
  const zoom = (from, width) => {
    flames.forEach(([, , start, own], i) => {
      const [left, right] = [start, start + own].map((end) => Math.min(1, Math.max(0, (end - from) / width)));
      styled(boxes[i], { left: `${100 * left}%`, width: `${100 * (right - left)}%` }).hidden = right - left < 1e-6;
    });
    whole.hidden = width === 1;
  };
  const whole = button(["Zoom out"], () => {
    zoom(0, 1);
    boxes[0].focus();
  }, "plain-button");
  const boxes = flames.map((flame) => {
    const [name, depth, start, width, growth] = flame;
    const title = readingOf(flame, isBefore);
    const box = make("div", { title, ariaLabel: title, role: "button", tabIndex: 0 }, [make("bdi", {}, [name])]);
    box.onfocus = () => (reading.textContent = title);
    box.onclick = () => {
      reading.textContent = title;
      zoom(start, width);
    };
    box.onkeydown = (event) => {
      if (event.key === "Escape") zoom(0, 1);
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      box.click();
    };
    const shade = `rgb(var(--${growth > 0 !== isBefore ? "orange" : "blue"}) / ${Math.min(1, 1.5 * Math.abs(growth))})`;
    return styled(box, { top: `${1.6 * depth}rem`, "background-color": shade });
  });
  zoom(0, 1);
  const rows = flames.reduce((most, [, depth]) => Math.max(most, depth + 1), 0);
  const legend = isBefore ? "Before the change, with the functions that it removed."
    : "A box is a function, below its caller, and as wide as its cost now. Orange has grown, and blue has shrunk. Choose a box to read it and zoom in.";
  return [faint(legend), ...skippable("the flame graph", [styled(make("div", { className: "flames" }, boxes), { height: `${1.6 * rows}rem` })]), reading, whole];
}

/** @param {Shown} shown */
export const explanationsSection = ({ places }) => section("why", "Why", data.explanations.filter(({ entry }) => places.has(entry)).map(({ label, lines, flames, flamesBefore }) =>
  make("article", {}, [
    make("h3", {}, [label]), make("p", {}, [`${lines[0]} ${lines[1]}`]), ...flameGraph(flames, false),
    ...(flamesBefore.some(([, , , , growth]) => growth >= 1) ? flameGraph(flamesBefore, true) : []), faint(lines[2]),
  ])));
