export function urlParameter(name: string): string | undefined {
  return new URLSearchParams(location.search).get(name)?.trim().toLowerCase();
}

/** This page's address, with some parameters changed or removed. */
export function urlWith(changes: Record<string, string | undefined>): string {
  const url = new URL(location.href);
  for (const [name, value] of Object.entries(changes)) {
    if (value === undefined) url.searchParams.delete(name);
    else url.searchParams.set(name, value);
  }
  return url.href;
}
