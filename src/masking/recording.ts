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

const sharingPieces = (exchanges: Exchange[], table = new PieceTable()): Exchange[] =>
  exchanges.map((exchange) => ({ ...exchange, req: table.share(exchange.req) }));

/** The masked requests share their pieces, whether or not the given ones did. */
export function maskRecording(recording: Recording, mask: Mask): Recording {
  const exchanges = sharingPieces(recording.exchanges).map((exchange) => maskExchange(exchange, mask));
  return { ...mapStrings({ ...recording, exchanges: [] }, mask.text), id: recording.id, exchanges };
}

export const keysInRecording = ({ exchanges }: Pick<Recording, 'exchanges'>): string[] => [
  ...new Set(exchanges.flatMap(({ url, req }) => keysInRequest(url, [], req))),
];

/** For a recording that another tool made, which may hold keys. */
export function withoutKeys(recording: Recording, knownKeys: string[] = []): Recording {
  const shared = { ...recording, exchanges: sharingPieces(recording.exchanges) };
  return maskRecording(shared, keyMask([...knownKeys, ...keysInRecording(shared)]));
}

/** Like `withoutKeys`, for the calls of one recording as they come. A piece that earlier calls had is shared, and not masked again. */
export function newKeyRemover(): (exchanges: Exchange[]) => Exchange[] {
  const [table, keys] = [new PieceTable(), new Set<string>()];
  let mask = keyMask([]);
  return (given) => {
    const exchanges = sharingPieces(given, table);
    const newKeys = keysInRecording({ exchanges }).filter((key) => !keys.has(key));
    for (const key of newKeys) keys.add(key);
    if (newKeys.length > 0) mask = keyMask([...keys]);
    return exchanges.map((exchange) => maskExchange(exchange, mask));
  };
}
