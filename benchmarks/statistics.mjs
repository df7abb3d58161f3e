// Order statistics. Each gives NaN for no values.

/** @type {(values: number[], share: number) => number} */
export function quantile(values, share) {
  return Float64Array.from(values).sort()[Math.floor(values.length * share)] ?? NaN;
}

/** @param {number[]} values */
export function median(values) {
  const sorted = Float64Array.from(values).sort();
  const middle = (values.length - 1) / 2;
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
}
