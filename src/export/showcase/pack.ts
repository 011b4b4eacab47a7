// How a standalone page carries its data: small, and packed so that no recorded text stands in its markup.

import { fromBase64, toBase64 } from '../../core/bytes.ts';
import type { Checks } from '../../core/checks.ts';
import type { Exchange, Listing, Recording } from '../../core/recording/types.ts';
import type { Bench } from '../../experiments/bench.ts';
import type { SafeEmbed } from '../embed.ts';
import { DIGITS, packText, unpackText } from './packed-text.ts';

export interface ShowcaseRun extends Listing {
  recording: Recording;
  checks: Checks;
  embed: SafeEmbed | null;
}

export interface Showcase {
  title: string;
  runs: ShowcaseRun[];
  benches: Bench[];
}

export const DATA_ELEMENT_ID = 'showcase-data';

/** How much of the previous request's start and end a request repeats. Gzip cannot look that far back. */
type Overlap = [head: number, tail: number];
type PackedExchange = Exchange & { overlap?: Overlap };

function withoutRepeats(exchanges: Exchange[]): PackedExchange[] {
  let previous = '';
  return exchanges.map((exchange) => {
    const { req } = exchange;
    if (typeof req !== 'string') return exchange;
    const shorter = Math.min(req.length, previous.length);
    let [head, tail] = [0, 0];
    while (head < shorter && req[head] === previous[head]) head++;
    while (head + tail < shorter && req[req.length - 1 - tail] === previous[previous.length - 1 - tail]) tail++;
    previous = req;
    return { ...exchange, req: req.slice(head, req.length - tail), overlap: [head, tail] };
  });
}

function withRepeats(exchanges: PackedExchange[]): Exchange[] {
  let previous = '';
  return exchanges.map(({ overlap, ...exchange }) => {
    if (!overlap) return exchange;
    previous = previous.slice(0, overlap[0]) + exchange.req + previous.slice(previous.length - overlap[1]);
    return { ...exchange, req: previous };
  });
}

const mapExchanges = (showcase: Showcase, change: (exchanges: Exchange[]) => Exchange[]): Showcase => ({
  ...showcase,
  runs: showcase.runs.map((run) => ({
    ...run,
    recording: { ...run.recording, exchanges: change(run.recording.exchanges) },
  })),
});

const BYTES_KEY = '\u0000bytes';

export function packShowcase(showcase: Showcase): Promise<string> {
  // The holder is read, because a Node Buffer turns itself into JSON before the replacer sees it.
  const json = JSON.stringify(mapExchanges(showcase, withoutRepeats), function (key, value) {
    return this[key] instanceof Uint8Array ? { [BYTES_KEY]: toBase64(this[key]) } : value;
  });
  return packText(json);
}

export async function unpackShowcase(packed: string): Promise<Showcase> {
  const json = await unpackText(packed, DIGITS);
  return mapExchanges(
    JSON.parse(json, (_, value) => (typeof value?.[BYTES_KEY] === 'string' ? fromBase64(value[BYTES_KEY]) : value)),
    withRepeats,
  );
}
