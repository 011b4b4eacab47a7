import type { Mask } from '../../masking/mask.ts';
import { maskExchange } from '../../masking/recording.ts';
import type { Exchange } from '../../model/recording.ts';
import { sameBody } from '../../model/request-pieces/table.ts';
import type { Bytes } from '../../util/bytes.ts';
import { mapStrings, sameJson } from '../../util/json.ts';
import { JournalReader } from './read.ts';
import { headerLine, type JournalWriter, lineOf } from './write.ts';

const withoutBodies = (exchange: Exchange) => ({ ...exchange, req: null, res: null });

const isSame = (a: Exchange, b: Exchange) =>
  sameBody(a.req, b.req) && sameBody(a.res, b.res) && sameJson(withoutBodies(a), withoutBodies(b));

/** The whole journal again as the new `writer` writes it, masked. Null where the mask finds nothing. */
export function remaskJournal(content: Bytes, mask: Mask, writer: JournalWriter): string[] | null {
  const reader = new JournalReader();
  reader.push(content);
  const rest = { run: reader.run, others: reader.otherEntries };
  const { run, others } = mapStrings(rest, mask.text);
  const calls = reader.calls.map(({ exchange, order }) => ({ exchange, masked: maskExchange(exchange, mask), order }));
  if (sameJson(rest, { run, others }) && calls.every(({ exchange, masked }) => isSame(exchange, masked))) return null;
  return [headerLine(run), ...calls.map(({ masked, order }) => writer.callLines(masked, order)), ...others.map(lineOf)];
}
