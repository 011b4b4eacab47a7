import { isSplit } from '../util/bytes.ts';
import { digest } from '../util/digest.ts';
import type { Exchange, Recording } from './recording.ts';
import { BodyEncoder } from './request-pieces/references.ts';
import { PieceTable } from './request-pieces/table.ts';

/** The id of a run whose file has none. */
export const contentId = (exchanges: Exchange[], topic: string): string =>
  digest([topic, ...exchanges.flatMap(({ url, ms, status, at, req, res }) => [url, ms, status, at, req, res])]);

/** Equal for two copies of a run, pictures aside. Unlike `contentId` it may change with a release, so it reads a repeated piece once. */
export function contentDigest({ exchanges, topic }: Recording): string {
  const [table, encoder] = [new PieceTable(), new BodyEncoder<number>()];
  const parts = exchanges.flatMap(({ url, ms, status, at, req, res }, index) => {
    const body = table.share(req);
    const sent = isSplit(body) ? JSON.stringify(encoder.encode(index, body)) : body;
    return [url, ms, status, at, sent, typeof res === 'string' ? res : null];
  });
  return digest([topic, ...parts]);
}

/** Whether two recordings hold the same calls. It looks only at what masking leaves alone. */
export function sameCalls(a: Recording, b: Recording): boolean {
  const outline = ({ exchanges }: Recording) => exchanges.map(({ at, ms, status }) => `${at} ${ms} ${status}`).join();
  return outline(a) === outline(b);
}

/** When the run began. The site's own recordings have no times, but providers date their replies. */
export function startedAt({ actions, exchanges }: Recording): number | null {
  const recorded = actions[0]?.at ?? exchanges.find(({ at }) => at !== null)?.at;
  if (recorded != null) return recorded;
  for (const { res } of exchanges) {
    const seconds = typeof res === 'string' && /"created": ?(1\d{9})\b/.exec(res)?.[1];
    if (seconds) return Number(seconds) * 1000;
  }
  return null;
}
