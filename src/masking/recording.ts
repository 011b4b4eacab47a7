import type { Exchange, Recording } from '../model/recording.ts';
import { fromPieces, PieceTable } from '../model/request-pieces/table.ts';
import { isSplit, type RequestBody } from '../util/bytes.ts';
import { mapStrings } from '../util/json.ts';
import { keyMask } from './key-mask.ts';
import type { Mask } from './mask.ts';
import { keysInRequest } from './request-keys.ts';

/** A piece that many requests share is masked once. */
export const maskRequest = (body: RequestBody, mask: Mask): RequestBody =>
  isSplit(body) ? fromPieces(body.pieces.map(mask.piece)) : mask.body(body);

export function maskExchange(exchange: Exchange, mask: Mask): Exchange {
  const { req, res } = exchange;
  const rest = mapStrings({ ...exchange, req: null, res: null }, mask.text);
  return { ...rest, req: req && maskRequest(req, mask), res: res && mask.body(res) };
}

function withSharedPieces(recording: Recording): Recording {
  const table = new PieceTable();
  const exchanges = recording.exchanges.map((exchange) => ({ ...exchange, req: table.share(exchange.req) }));
  return { ...recording, exchanges };
}

/** The masked requests share their pieces, whether or not the given ones did. */
export function maskRecording(recording: Recording, mask: Mask): Recording {
  const exchanges = withSharedPieces(recording).exchanges.map((exchange) => maskExchange(exchange, mask));
  return { ...mapStrings({ ...recording, exchanges: [] }, mask.text), id: recording.id, exchanges };
}

export const keysInRecording = ({ exchanges }: Recording): string[] => [
  ...new Set(exchanges.flatMap(({ url, req }) => keysInRequest(url, [], req))),
];

/** For a recording that another tool made, which may hold keys. */
export function withoutKeys(recording: Recording, knownKeys: string[] = []): Recording {
  const shared = withSharedPieces(recording);
  return maskRecording(shared, keyMask([...knownKeys, ...keysInRecording(shared)]));
}
