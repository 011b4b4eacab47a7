import type { CallListener } from '../../capture/events.ts';
import type { ToldEvent } from '../../capture/protocol.ts';
import { MEGABYTE } from '../../core/limits.ts';
import type { Exchange, Recording } from '../../core/recording/types.ts';
import { keysInEnvironment } from '../../core/redact/environment.ts';
import { keyMask, keysInRequest } from '../../core/redact/keys.ts';
import type { Mask } from '../../core/redact/mask.ts';
import { maskExchange, maskRecording } from '../../core/redact/recording.ts';
import { OpenCall } from './open-call.ts';
import { Spool } from './spool.ts';

/** Masking takes time, so ended calls wait for a quiet moment, or until there is this much of them. */
const MAX_WAITING_CALLS = 32;
const MAX_WAITING_BYTES = 32 * MEGABYTE;
const QUIET_MS = 250;
const MAX_KEYS = 500;

const nameOf = (id: number, source = '') => `${source} ${id}`;

interface Entry {
  call: OpenCall;
  /** Its place among calls that began in the same millisecond. */
  order: number;
}

/** Takes the events of calls as they happen, masks each call, and puts it aside on the disk until `save`. */
export class Journal {
  /** How many calls have begun. */
  calls = 0;
  #lastOrder = 0;
  readonly #spool = new Spool();
  readonly #ownKeys = keysInEnvironment(process.env);
  readonly #keys = new Set<string>();
  #mask: Mask | null = null;
  readonly #open = new Map<string, Entry>();
  #waiting: Entry[] = [];
  #waitingBytes = 0;
  readonly #quiet = setTimeout(() => this.#putAside(), QUIET_MS).unref();

  readonly #amend: (exchange: Exchange) => Exchange;

  /** `amend` sees each call before it is masked. */
  constructor(amend = (exchange: Exchange) => exchange) {
    this.#amend = amend;
  }

  learnKeys(keys: string[]): void {
    for (const key of keys) {
      if (!this.#keys.delete(key)) this.#mask = null;
      this.#keys.add(key);
    }
    if (this.#keys.size <= MAX_KEYS) return;
    this.#putAside();
    for (const oldest of [...this.#keys].slice(0, -MAX_KEYS / 2)) this.#keys.delete(oldest);
  }

  /** Hides every key that is known so far. */
  get mask(): Mask {
    this.#mask ??= keyMask([...this.#ownKeys, ...this.#keys]);
    return this.#mask;
  }

  /** `source` tells apart the threads that number their calls each from 1. A call with no end is kept as interrupted. */
  add(event: ToldEvent, source = ''): void {
    const name = nameOf(event.id, source);
    this.#quiet.refresh();
    if (event.type === 'call-start') {
      this.learnKeys(keysInRequest(event.url, event.headers, event.body));
      this.#open.set(name, { call: new OpenCall(event), order: ++this.#lastOrder });
      this.calls++;
      return;
    }
    const entry = this.#open.get(name);
    if (!entry) return;
    entry.call.add(event);
    if (event.type === 'call-request') this.learnKeys(keysInRequest('', [], event.body));
    if (event.type !== 'call-end') return;
    this.#open.delete(name);
    this.#waiting.push(entry);
    this.#waitingBytes += entry.call.size;
    if (this.#waitingBytes > MAX_WAITING_BYTES || this.#waiting.length >= MAX_WAITING_CALLS) this.#putAside();
  }

  /** For a `TappedCall` in this process. */
  readonly listener: CallListener & { drop(id: number): void } = {
    start: (event) => this.add(event),
    update: (event) => this.add(typeof event === 'function' ? event() : event),
    drop: (id) => {
      if (this.#open.delete(nameOf(id))) this.calls--;
    },
  };

  #putAside(): void {
    for (const { call, order } of this.#waiting.splice(0)) {
      const exchange = maskExchange(this.#amend(call.exchange()), this.mask);
      this.#spool.add(exchange, order);
    }
    this.#waitingBytes = 0;
  }

  /** Writes `recording` with the journal's calls, in the order in which they began. */
  async save(file: string, recording: Recording): Promise<void> {
    this.#waiting = [...this.#waiting, ...this.#open.values()];
    this.#open.clear();
    this.#putAside();
    await this.#spool.writeTo(file, maskRecording(recording, this.mask));
  }
}
