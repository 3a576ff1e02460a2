// The arithmetic of a ranking, as stats/additive_fit.cpp and stats/fair_trials.cpp do it.

/** @param {number[]} values */
export const average = (values) => values.reduce((a, b) => a + b, 0) / values.length;

/** The effect of each rival in `value = row + rival`, by least squares. @param {number[]} values @param {number[]} rows @param {number[]} rivals */
export function fitEffects(values, rows, rivals) {
  const mean = average(values);
  const residuals = values.map((value) => value - mean);
  const factors = [rows, rivals].map((levels) => {
    const counts = new Float64Array(levels.reduce((a, b) => Math.max(a, b)) + 1);
    for (const level of levels) ++counts[level];
    return { levels, counts, effects: new Float64Array(counts.length) };
  });
  for (let sweep = 0, largestMove = 1; sweep < 2000 && largestMove > 1e-10; ++sweep) {
    largestMove = 0;
    for (const { levels, counts, effects } of factors) {
      const moves = new Float64Array(counts.length);
      levels.forEach((level, i) => (moves[level] += residuals[i] / counts[level]));
      moves.forEach((move, level) => (effects[level] += move));
      levels.forEach((level, i) => (residuals[i] -= moves[level]));
      largestMove = moves.reduce((most, move) => Math.max(most, Math.abs(move)), largestMove);
    }
  }
  return factors[1].effects;
}

/** The share of Student's distribution within `tan(angle) * sqrt(freedom)` of 0, by its finite series. @param {number} angle @param {number} freedom */
function shareWithin(angle, freedom) {
  const isOdd = freedom % 2 === 1;
  let total = 0;
  for (let power = freedom % 2, term = isOdd ? Math.cos(angle) : 1; power <= freedom - 2; power += 2) {
    total += term;
    term *= (Math.cos(angle) ** 2 * (power + 1)) / (power + 2);
  }
  return isOdd ? (2 / Math.PI) * (angle + Math.sin(angle) * total) : Math.sin(angle) * total;
}

/** @type {number[]} */
const studentsFactors = [];

/** @param {number} freedom */
function studentsFactor(freedom) {
  let [low, high] = [0, Math.PI / 2];
  for (let step = 0; step < 50; ++step) {
    const middle = (low + high) / 2;
    [low, high] = shareWithin(middle, freedom) < 0.95 ? [middle, high] : [low, middle];
  }
  return Math.tan(low) * Math.sqrt(freedom);
}

/** Half the width of the 95% interval of their mean. Null for a single value. @param {number[]} values */
export function marginOfMean(values) {
  const [freedom, mean] = [values.length - 1, average(values)];
  if (freedom < 1) return null;
  const variance = values.reduce((total, value) => total + (value - mean) ** 2, 0) / freedom;
  return (studentsFactors[freedom] ??= studentsFactor(freedom)) * Math.sqrt(variance / values.length);
}
