const scriptKey = (script: string) => script.replace(/\r\n?/g, '\n').trim();

/**
 * Removes repeated cases, which would count twice in every rate. The first is kept, with any fields that only a later
 * one has.
 */
export function withoutRepeatedCases<Own extends { script: string }>(cases: Own[]): Own[] {
  const kept = new Map<string | number, Own>();
  for (const [position, one] of cases.entries()) {
    const key = scriptKey(one.script) || position;
    const filled = Object.entries(kept.get(key) ?? {}).filter(([, value]) => value !== undefined && value !== '');
    kept.set(key, { ...one, ...Object.fromEntries(filled) });
  }
  return [...kept.values()];
}
