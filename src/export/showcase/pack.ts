// How a standalone page carries its data: small, and packed so that no recorded text stands in its markup.

import { bytesOf, fromBase64, textOf, toBase64 } from '../../core/bytes.ts';
import type { Checks } from '../../core/checks.ts';
import type { Exchange, Listing, Recording } from '../../core/recording/types.ts';
import type { Bench } from '../../experiments/bench.ts';
import type { SafeEmbed } from '../embed.ts';
import { DIGITS, pack, unpack } from './packed-text.ts';
import { withoutRepeats, withRepeats } from './repeats.ts';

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

/** How much of the previous request's start and end a request repeats. Written out, a long thread grows as its square. */
type Overlap = [head: number, tail: number];
type PackedExchange = Exchange & { overlap?: Overlap };

function withoutOverlaps(exchanges: Exchange[]): PackedExchange[] {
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

function withOverlaps(exchanges: PackedExchange[]): Exchange[] {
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
  const json = JSON.stringify(mapExchanges(showcase, withoutOverlaps), function (key, value) {
    return this[key] instanceof Uint8Array ? { [BYTES_KEY]: toBase64(this[key]) } : value;
  });
  return pack(withoutRepeats(bytesOf(json)));
}

export async function unpackShowcase(packed: string): Promise<Showcase> {
  const json = textOf(withRepeats(new Uint8Array(await unpack(packed, DIGITS).arrayBuffer())));
  return mapExchanges(
    JSON.parse(json, (_, value) => (typeof value?.[BYTES_KEY] === 'string' ? fromBase64(value[BYTES_KEY]) : value)),
    withOverlaps,
  );
}
