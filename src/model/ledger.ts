import { type Action, type ChatResult, type Ledger, PLAIN_CALLS, type Recording, type Snapshot } from './recording.ts';

/** Every state that the page showed, oldest first. The last is the run's own. */
export function chatResultsOf(recording: Recording): (ChatResult & Snapshot)[] {
  const results = recording.ledger?.results ?? [];
  return results.map((result) => {
    const holder = result === results.at(-1) ? recording : recording.actions[result.action ?? -1];
    if (result.pageState) return { ...result, pageHtml: null };
    return { ...result, pageState: holder?.pageState ?? null, pageHtml: holder?.pageHtml ?? null };
  });
}

/**
 * These actions never produce a result. The list is fixed by format 1, whose files may not say which action produced
 * theirs.
 */
const KINDS_WITHOUT_RESULT = [PLAIN_CALLS, 'write'];

/** If a file does not say which action produced its final state, it is taken to be the last one that could have. */
export function ownerOfFinalResult(actions: Pick<Action, 'kind'>[]): number | null {
  const position = actions.findLastIndex(({ kind }) => !KINDS_WITHOUT_RESULT.includes(kind));
  return position < 0 ? null : position;
}

/** The ledger of a file that has none. `start` is when the run began. */
export function plainLedger(recording: Recording, start: number): Ledger {
  const { id, actions, exchanges, logs } = recording;
  const shows = ({ pageState, pageHtml }: Snapshot) => pageState !== null || pageHtml !== null;
  const result = (name: string, action: number | null, upTo: Action[]): ChatResult => ({
    key: `${id}:${name}`,
    action,
    at: upTo.reduce((latest, { at }) => Math.max(latest, at ?? 0), start),
    byHand: false,
    pageState: null,
  });
  const earlier = actions.flatMap((action, position) =>
    shows(action) ? result(`r${position}`, position, actions.slice(0, position + 1)) : [],
  );
  const owner = ownerOfFinalResult(actions);
  const final = result('final', earlier.some(({ action }) => action === owner) ? null : owner, actions);
  return {
    of: id,
    changedAt: 0,
    actions: actions.map((_, position) => ({
      key: `${id}:a${position}`,
      follows: position > 0 ? `${id}:a${position - 1}` : null,
    })),
    calls: exchanges.map((_, position) => `${id}:c${position}`),
    logs: logs.map((_, position) => `${id}:l${position}`),
    results: shows(recording) || earlier.length > 0 ? [...earlier, final] : [],
  };
}

/** False for a copy under another id, and for a file whose calls were changed by hand. */
export function ledgerFits(ledger: Ledger, recording: Recording): boolean {
  const names = (keys: string[], parts: unknown[]) =>
    keys.length === parts.length && new Set(keys).size === keys.length;
  const keysOf = (parts: { key: string }[]) => parts.map(({ key }) => key);
  return (
    ledger.of === recording.id &&
    names(ledger.calls, recording.exchanges) &&
    names(ledger.logs, recording.logs) &&
    names(keysOf(ledger.actions), recording.actions) &&
    names(keysOf(ledger.results), ledger.results) &&
    (ledger.results.length > 0 || plainLedger(recording, 0).results.length === 0)
  );
}
