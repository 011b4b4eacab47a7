// A key in one of Bedrock's binary streams is cut up between frames, and may be in base64 as well.
import { type EventFrame, eventFramesOf, mendChecksum } from '../util/aws-event-stream.ts';
import { asLatin1, type Bytes, bytesOf, fromBase64, toBase64 } from '../util/bytes.ts';

/** `invoke` wraps each of the model's own events so. */
const WRAPPED = /^(\{\s*"bytes":\s*")([\w+/=]+)"/;

function eventIn(frame: EventFrame) {
  const [, opening = '', base64] = WRAPPED.exec(asLatin1(frame.payload)) ?? [];
  const inner = base64 ? fromBase64(base64) : null;
  const save = () => {
    if (inner) frame.payload.set(bytesOf(toBase64(inner)), opening.length);
    mendChecksum(frame);
  };
  return { json: inner ?? frame.payload, save };
}

/** Masks the events as it would a stream of server-sent ones. Bytes of any other kind come back as they are. */
export function maskEventStream(source: Bytes, find: (text: string) => { start: number; end: number }[]): Bytes {
  if (eventFramesOf(source).length === 0) return source;
  const masked = source.slice();
  let text = '';
  const events = eventFramesOf(masked).map((frame) => {
    const event = eventIn(frame);
    const at = text.length + 'data: '.length;
    text += `data: ${asLatin1(event.json)}\n\n`;
    return { ...event, at };
  });
  const spans = find(text);
  for (const { start, end } of spans) {
    const event = events.findLast(({ at }) => at <= start);
    event?.json.fill('*'.charCodeAt(0), start - event.at, end - event.at);
    event?.save();
  }
  return spans.length > 0 ? masked : source;
}
