// The keys that keep rivals from meeting in a row, as analysis/meetings.cpp finds them.

import { identityOf, valueOf } from "./elements.js";
/** @import {Keys} from "./elements.js" */

/** @typedef {{row: number, rival: number, keys: Keys}} RivalValue Its keys are those of its row. */

/** Null if a rival would have two values in one row. @param {RivalValue[]} values @param {string[]} dropped */
function rowsWithout(values, dropped) {
  const [numbers, taken] = [new Map(), new Set()];
  /** @type {number[]} */
  const ofValues = [];
  let number = 0;
  for (const [i, { row, rival, keys }] of values.entries()) {
    if (row !== values[i - 1]?.row) {
      const identity = identityOf(Object.fromEntries(Object.entries(keys).filter(([key]) => !dropped.includes(key))));
      number = numbers.get(identity) ?? numbers.size;
      numbers.set(identity, number);
    }
    if (taken.has(`${number} ${rival}`)) return null;
    taken.add(`${number} ${rival}`);
    ofValues.push(number);
  }
  return { ofValues, count: numbers.size };
}

/** @param {RivalValue[]} values */
const namesOfKeys = (values) => [...new Set(values.flatMap(({ keys }) => Object.keys(keys)))].filter((name) => name !== "benchmark" && name !== "metric");

/** @param {RivalValue[]} values @returns {{keys: string[], joinedRows: number[]}} */
export function findParting(values) {
  const none = { keys: [], joinedRows: [] };
  const rows = new Set(values.map(({ row }) => row)).size;
  if (values.length === rows * new Set(values.map(({ rival }) => rival)).size) return none;
  const names = namesOfKeys(values);
  /** @type {string[]} */
  const dropped = [];
  let joined = { ofValues: [0], count: rows };
  for (;;) {
    const choices = names.filter((name) => !dropped.includes(name)).flatMap((name) => {
      const without = rowsWithout(values, [...dropped, name]);
      return without ? [{ name, without }] : [];
    });
    if (choices.length === 0) break;
    const best = choices.reduce((a, b) => (b.without.count <= a.without.count ? b : a));
    dropped.push(best.name);
    joined = best.without;
  }
  if (joined.count === rows) return none;
  const firsts = new Map(values.map(({ keys }, i) => [joined.ofValues[i], keys]));
  /** @param {string} name */
  const differs = (name) => values.some(({ keys }, i) => valueOf(keys, name) !== valueOf(firsts.get(joined.ofValues[i]) ?? {}, name));
  return { keys: names.filter((name) => dropped.includes(name) && differs(name)), joinedRows: joined.ofValues };
}

/** @param {RivalValue[]} values @param {number} one @param {number} other */
export const keysNeverShared = (values, one, other) => namesOfKeys(values).filter((name) => {
  const own = new Set(values.filter(({ rival }) => rival === one).map(({ keys }) => valueOf(keys, name) ?? ""));
  return !values.some(({ rival, keys }) => rival === other && own.has(valueOf(keys, name) ?? ""));
});
