// How a standalone page carries its data: small, and packed so that no recorded text stands in its markup.

import type { Bench } from '../../experiments/bench.ts';
import type { Checks } from '../../model/checks.ts';
import type { Exchange, Listing, Recording } from '../../model/recording.ts';
import { BodyEncoder, decodeBody, type EncodedBody } from '../../model/request-pieces/references.ts';
import { PieceTable } from '../../model/request-pieces/table.ts';
import { bytesOf, fromBase64, isSplit, type SplitBody, textOf, toBase64 } from '../../util/bytes.ts';
import type { SafeEmbed } from '../embed.ts';
import { pack, unpack } from './packed-text.ts';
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

type PackedExchange = Exchange & { encoded?: EncodedBody<number> };

function encodeRequests(exchanges: Exchange[]): PackedExchange[] {
  const encoder = new BodyEncoder<number>();
  return exchanges.map((exchange, index) =>
    isSplit(exchange.req) ? { ...exchange, req: null, encoded: encoder.encode(index, exchange.req) } : exchange,
  );
}

function decodeRequests(exchanges: PackedExchange[]): Exchange[] {
  const table = new PieceTable();
  const bodies: (SplitBody | undefined)[] = [];
  return exchanges.map(({ encoded, ...exchange }, index) => {
    if (!encoded) return exchange;
    const req = decodeBody(encoded, (id) => bodies[id], table);
    if (req) bodies[index] = req;
    return { ...exchange, req };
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
  // The original value is read from `this`, because a Node Buffer turns itself into JSON before the replacer sees it.
  const json = JSON.stringify(mapExchanges(showcase, encodeRequests), function (key, value) {
    return this[key] instanceof Uint8Array ? { [BYTES_KEY]: toBase64(this[key]) } : value;
  });
  return pack(withoutRepeats(bytesOf(json)));
}

export async function unpackShowcase(packed: string): Promise<Showcase> {
  const json = textOf(withRepeats(new Uint8Array(await unpack(packed).arrayBuffer())));
  return mapExchanges(
    JSON.parse(json, (_, value) => (typeof value?.[BYTES_KEY] === 'string' ? fromBase64(value[BYTES_KEY]) : value)),
    decodeRequests,
  );
}
