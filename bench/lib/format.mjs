export const figure = (value) => (value >= 100 ? Math.round(value).toLocaleString('en') : value.toPrecision(3));

export const inMilliseconds = (value) => `${figure(value)} ms`;

export const time = ({ median, spread }) => `${inMilliseconds(median)} ± ${Math.round((100 * spread) / median)}%`;

export const megabytes = (bytes) => `${(bytes / 1e6).toFixed(2)} MB`;

/** A target that `value` must not exceed, and whether it was met. */
export function verdict(value, target, format = String) {
  return target === undefined ? '' : `${format(target)}: ${value <= target ? 'met' : '**missed**'}`;
}

/** The cells for two times, the first over the second, and the target for that ratio. */
export function ratioCells(first, second, target) {
  const ratio = first.median / second.median;
  return [time(first), time(second), figure(ratio), verdict(ratio, target)];
}
