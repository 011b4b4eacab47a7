import { wholeBody } from '../bytes.ts';
import { mapStrings } from '../json.ts';
import { PieceTable } from '../pieces/table.ts';
import type { Exchange, Recording } from '../recording/types.ts';
import { keyMask, keysInRequest } from './keys.ts';
import type { Mask } from './mask.ts';

export function maskExchange(exchange: Exchange, mask: Mask): Exchange {
  const [req, res] = [wholeBody(exchange.req), exchange.res];
  const rest = mapStrings({ ...exchange, req: null, res: null }, mask.text);
  return { ...rest, req: req && mask.body(req), res: res && mask.body(res) };
}

/** The masked requests share their pieces, whether or not the given ones did. */
export function maskRecording(recording: Recording, mask: Mask): Recording {
  const table = new PieceTable();
  const exchanges = recording.exchanges.map((exchange) => {
    const masked = maskExchange(exchange, mask);
    return { ...masked, req: table.share(masked.req) };
  });
  return { ...mapStrings({ ...recording, exchanges: [] }, mask.text), id: recording.id, exchanges };
}

export const keysInRecording = ({ exchanges }: Recording): string[] =>
  exchanges.flatMap(({ url, req }) => keysInRequest(url, [], wholeBody(req)));

/** For a recording that another tool made, which may hold keys. */
export function withoutKeys(recording: Recording, knownKeys: string[] = []): Recording {
  return maskRecording(recording, keyMask([...knownKeys, ...keysInRecording(recording)]));
}
