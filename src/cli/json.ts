/** For `JSON.stringify`, which would write a NaN or an infinity as null. */
export function spellOutNumbers(_key: string, value: unknown): unknown {
  return typeof value === 'number' && !Number.isFinite(value) ? String(value) : value;
}
