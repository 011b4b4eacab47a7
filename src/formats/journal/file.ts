import type { Recording } from '../../model/recording.ts';
import { type Bytes, bytesOf } from '../../util/bytes.ts';
import { refuseOversize, tooDeep } from '../../util/decode-file.ts';
import { asObject, nestsTooDeep } from '../../util/json.ts';
import { recordingToJson, refuseTooManyCalls } from '../recording/write.ts';
import { headerLine, JournalWriter, lineOf } from './write.ts';

/** A whole run as a journal, with all that the flat format holds. A run that could not be read back is refused. */
export function journalFile(recording: Recording): Bytes {
  refuseTooManyCalls(recording);
  const { rec: _rec, crewRecorder, ...saved } = recordingToJson({ ...recording, exchanges: [] });
  const head = headerLine({ ...asObject(crewRecorder), version: undefined }) + lineOf({ saved });
  if (nestsTooDeep(head)) throw tooDeep();
  const writer = new JournalWriter();
  const lines = [head, ...recording.exchanges.map((exchange, order) => writer.callLines(exchange, order))].map(bytesOf);
  const size = lines.reduce((total, { length }) => total + length, 0);
  refuseOversize(Math.max(size, writer.size));
  const content = new Uint8Array(size);
  let at = 0;
  for (const line of lines) {
    content.set(line, at);
    at += line.length;
  }
  return content;
}
