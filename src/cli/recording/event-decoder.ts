// A hook sends a body as it went over the wire. It is decompressed here, so that the user's program is not slowed.
import type { Arrived } from '../../capture/hook/frames.ts';
import type { CallEvent, CallProgress, ToldEvent } from '../../capture/hook/protocol.ts';
import { type StoredBody, WireCopy } from '../../capture/proxy/stored-body.ts';
import type { Bytes } from '../../util/bytes.ts';

export function decodedBody({ body, encoding }: { body: Bytes | null; encoding?: string | undefined }): StoredBody {
  if (!body || !encoding) return { body, gap: null };
  const copy = new WireCopy();
  copy.add(body);
  return copy.stored(encoding);
}

const NO_BYTES = new Uint8Array();

/** Passes on one connection's events. A compressed reply is held back until it ends. */
export class EventDecoder {
  readonly #pass: (event: ToldEvent) => void;
  readonly #compressed = new Map<number, { copy: WireCopy; encoding: string; last: CallProgress }>();

  constructor(pass: (event: ToldEvent) => void) {
    this.#pass = pass;
  }

  add(event: Arrived<CallEvent> & { encoding?: string | undefined }): void {
    const held = this.#compressed.get(event.id);
    if (event.type === 'call-progress') {
      const encoding = event.encoding ?? held?.encoding;
      if (encoding) {
        const copy = held?.copy ?? new WireCopy();
        copy.add(event.body ?? NO_BYTES);
        this.#compressed.set(event.id, { copy, encoding, last: event });
      } else this.#pass(event);
      return;
    }
    const isHeld = event.type === 'call-end' && held !== undefined;
    if (isHeld) {
      held.copy.add(event.body ?? NO_BYTES);
      this.#compressed.delete(event.id);
    }
    const { body, gap } = isHeld ? held.copy.stored(held.encoding) : decodedBody(event);
    this.#pass({ ...event, body, gap: event.gap ?? gap });
  }

  /** Passes on what had arrived of the replies that never ended. */
  flush(): void {
    for (const { copy, encoding, last } of this.#compressed.values())
      this.#pass({ ...last, body: copy.stored(encoding).body ?? NO_BYTES });
    this.#compressed.clear();
  }
}
