// The causes of regressions, each with a differential flame graph.

import { faint, isFound, make, section, styled } from "./elements.js";
import { data } from "./results.js";

/** @param {(typeof data.explanations)[number]["flames"]} flames */
function flameGraph(flames) {
  const reading = faint("A box is a function, below its caller, and as wide as its cost now. Orange has grown, and blue has shrunk.");
  const boxes = flames.map(([name, depth, start, width, growth]) => {
    const change = growth >= 1 ? "new" : `${growth > 0 ? "+" : ""}${(100 / (1 - growth) - 100).toFixed(0)}%`;
    const title = `${name}: ${(100 * width).toFixed(1)}% of the cost, ${change}`;
    const box = make("div", { title, onclick: () => (reading.textContent = title) }, [name]);
    const shade = `rgb(var(--${growth > 0 ? "orange" : "blue"}) / ${Math.min(1, 1.5 * Math.abs(growth))})`;
    return styled(box, { left: `${100 * start}%`, width: `${100 * width}%`, top: `${1.4 * depth}rem`, "background-color": shade });
  });
  const rows = flames.reduce((most, [, depth]) => Math.max(most, depth + 1), 0);
  return rows === 0 ? [] : [styled(make("div", { className: "flames" }, boxes), { height: `${1.4 * rows}rem` }), reading];
}

export const explanationsSection = () => section("why", "Why", data.explanations.filter(({ label }) => isFound(label)).map(({ label, lines, flames }) =>
  make("article", {}, [make("h3", {}, [label]), make("p", {}, [`${lines[0]} ${lines[1]}`]), ...flameGraph(flames), faint(lines[2])])));
