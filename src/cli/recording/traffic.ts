import type { Notice } from '../../capture/hook/protocol.ts';
import { plural } from '../../util/text.ts';
import { hostOf } from '../../util/urls.ts';

const MOST_NAMED = 10;

function listed(counts: Map<string, number>, withTimes = true): string {
  const names = [...counts]
    .slice(0, MOST_NAMED)
    .map(([name, times]) => (withTimes && times > 1 ? `${name} (${times} times)` : name));
  return names.join(', ') + (counts.size > MOST_NAMED ? ` and ${counts.size - MOST_NAMED} more` : '');
}

/** What a command did besides its stored calls. Only hosts are kept, since a path or a query may hold a key. */
export class Traffic {
  /** The languages whose hook was loaded. */
  readonly runtimes = new Set<string>();
  readonly #counts = {
    other: new Map<string, number>(),
    unrecorded: new Map<string, number>(),
    refused: new Map<string, number>(),
  };
  readonly #isRefusedCall: (notice: Omit<Notice, 'type'>) => boolean;

  /** A refused call to a model is handed to `isRefusedCall`, instead of being listed here. */
  constructor(isRefusedCall = (_notice: Omit<Notice, 'type'>) => false) {
    this.#isRefusedCall = isRefusedCall;
  }

  readonly note = (notice: Omit<Notice, 'type'>): void => {
    const { what, url, transport = 'request' } = notice;
    if (what === 'refused' && this.#isRefusedCall(notice)) return;
    const host = hostOf(url) || 'an unknown host';
    const name = what === 'unrecorded' ? `a ${transport} ${transport === 'gRPC' ? 'call ' : ''}to ${host}` : host;
    const counts = this.#counts[what];
    counts?.set(name, (counts.get(name) ?? 0) + 1);
  };

  /** The sentences to print at the end. */
  warnings(): string[] {
    const { unrecorded, refused } = this.#counts;
    return [
      ...(unrecorded.size > 0 ? [`Not recorded: ${listed(unrecorded)}.`] : []),
      ...(refused.size > 0
        ? [`Refused, as not in the recording: ${listed(refused)}. To let a host pass, add --allow HOST.`]
        : []),
    ];
  }

  /** The likely reason that no call was stored. Null where no hook was loaded and no request was seen. */
  whyNothing(hasFailed: boolean): string | null {
    const { other, unrecorded } = this.#counts;
    const requests = [...other.values()].reduce((sum, times) => sum + times, 0);
    if (unrecorded.size > 0) return 'Its calls to a model were of a kind that cannot be stored.';
    if (requests > 0)
      return `It made ${plural(requests, 'request')}, to ${listed(other, false)}, but no call to a model. To store a host's requests, add --also HOST.`;
    if (this.runtimes.size === 0) return null;
    const names = [...this.runtimes].map((name) => (name === 'node' ? 'Node' : 'Python')).join(' and ');
    return hasFailed ? 'It ended before its first call to a model.' : `${names} ran, but made no request.`;
  }
}
