// Node loads this through NODE_OPTIONS, in each process and worker. It runs V8's sampler, and writes the tree of calls
// beside this file.

const { writeFileSync } = require("fs");
const { Session } = require("inspector");
const { findSourceMap } = require("module");
const { fileURLToPath } = require("url");
const { threadId } = require("worker_threads");

/** @typedef {import("inspector").Profiler.Profile} Profile */

const secondsOfSample = 0.001;

/** @param {string} url */
const pathOf = (url) => (url.startsWith("file:") ? fileURLToPath(url) : url);

/** @param {import("inspector").Runtime.CallFrame} frame */
function described({ functionName, url, lineNumber, columnNumber }) {
  const name = functionName || "(anonymous)";
  if (!pathOf(url).startsWith("/") || pathOf(url) === __filename) return { name };
  const isTopLevel = functionName === "" && lineNumber === 0 && columnNumber === 0;
  if (isTopLevel) return { name: "(top level)", file: pathOf(url), first: 0 };
  const source = findSourceMap(pathOf(url))?.findEntry(lineNumber, columnNumber);
  const [file, line] = source && "originalSource" in source ? [source.originalSource, source.originalLine] : [url, lineNumber];
  return { name, file: pathOf(file), first: line + 1, nameless: functionName === "" };
}

/** A sample of the garbage collector has no stack, and belongs to the code that was running. @param {Profile} profile */
function costsByNode({ nodes, samples = [] }) {
  const names = new Map(nodes.map((node) => [node.id, node.callFrame.functionName]));
  /** @type {Map<number, number>} */
  const costs = new Map();
  let running = nodes[0].id;
  for (const id of samples) {
    if (names.get(id) !== "(garbage collector)") running = id;
    if (names.get(running) !== "(idle)") costs.set(running, (costs.get(running) ?? 0) + secondsOfSample);
  }
  return costs;
}

/** @param {Profile} profile */
function write(profile) {
  const places = new Map(profile.nodes.map((node, place) => [node.id, place]));
  const costs = costsByNode(profile);
  const functions = profile.nodes.map((node) => ({ ...described(node.callFrame), cost: costs.get(node.id) ?? 0 }));
  const calls = profile.nodes.flatMap(({ children = [] }, place) => children.map((child) => [place, places.get(child), 1]));
  const name = `${__dirname}/out/node-${process.pid}-${threadId}`;
  writeFileSync(`${name}.cpuprofile`, JSON.stringify(profile));
  writeFileSync(`${name}.json`, JSON.stringify({ functions, calls }));
}

process.setSourceMapsEnabled?.(true);
const session = new Session();
session.connect();
session.post("Profiler.enable");
session.post("Profiler.setSamplingInterval", { interval: secondsOfSample * 1e6 });
session.post("Profiler.start");
process.on("exit", () => session.post("Profiler.stop", (error, answer) => error || write(answer.profile)));
