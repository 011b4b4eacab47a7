import type { HeaderMap } from '../model/recording.ts';
import type { Body } from '../util/bytes.ts';

/** Returns the separator of a stream's events, given the start of its body. It returns null if the body is not a stream. */
export function eventEnding(opening: string, headers: HeaderMap): RegExp | null {
  const type = headers['content-type'] ?? '';
  if (type.includes('event-stream') || /^(data|event):/.test(opening)) return /\r?\n\r?\n/g;
  return /ndjson|jsonl/.test(type) ? /\n/g : null;
}

/** A stream's events, or any other body as one piece. Joined, they are the body. */
export function eventsOf(body: Body, headers: HeaderMap): Body[] {
  if (typeof body !== 'string') return [body];
  const ending = eventEnding(body, headers);
  if (!ending) return body ? [body] : [];
  const events: string[] = [];
  for (let from = 0; from < body.length; ) {
    const to = ending.test(body) ? ending.lastIndex : body.length;
    events.push(body.slice(from, to));
    from = to;
  }
  return events;
}
