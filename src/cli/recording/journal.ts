import type { CallListener } from '../../capture/events.ts';
import type { ToldEvent } from '../../capture/hook/protocol.ts';
import type { JournalCall } from '../../formats/journal/read.ts';
import { keyVariablesIn } from '../../masking/environment.ts';
import { keysInRequest } from '../../masking/key-mask.ts';
import type { Mask } from '../../masking/mask.ts';
import { maskExchange } from '../../masking/recording.ts';
import type { Exchange, Recording } from '../../model/recording.ts';
import { PieceTable } from '../../model/request-pieces/table.ts';
import { type JsonObject, mapStrings } from '../../util/json.ts';
import { CallOutcomes } from '../../analysis/overview/call-outcomes.ts';
import { JournalOutput, type Limits, type Saved } from './journal-output.ts';
import { KnownKeys } from './known-keys.ts';
import type { LiveRun } from './live-run.ts';
import { OpenCall } from './open-call.ts';
import { OutFile } from './out-file.ts';

/** Searching the file for new keys takes at most one part in this many of the recorder's time. */
const SEARCH_PAUSE_FACTOR = 10;

const nameOf = (id: number, source = '') => `${source} ${id}`;

interface Entry {
  call: OpenCall;
  /** Its place among calls that began in the same millisecond. */
  order: number;
}

export interface JournalOptions {
  /** It sees each call before it is masked. */
  amend?: (exchange: Exchange) => Exchange;
  run?: Partial<Pick<Recording, 'roleNames' | 'parent'>>;
  limits?: Limits;
  /** Called whenever a call begins, goes on or is written. */
  onChange?: ((run: LiveRun) => void) | undefined;
}

/** Takes the events of calls as they happen, and appends each call to the file as it ends, masked. */
export class Journal implements LiveRun {
  /** How many calls have begun. */
  calls = 0;
  #lastOrder = 0;
  readonly #out: OutFile;
  readonly #output: JournalOutput;
  readonly #amend: (exchange: Exchange) => Exchange;
  readonly #onChange: JournalOptions['onChange'];
  readonly #table = new PieceTable();
  readonly #keys = new KnownKeys();
  readonly #keyVariables = new Set<string>();
  readonly #outcomes = new CallOutcomes();
  readonly #open = new Map<string, Entry>();
  readonly #ended: Entry[] = [];
  /** Keys that were learnt after calls had been written, and have not been looked for in them. */
  readonly #lateKeys: string[] = [];
  #hadLateKeys = false;
  #search: NodeJS.Timeout | undefined;
  #nextSearchAt = 0;
  #isClosed = false;

  private constructor(out: OutFile, { amend = (exchange) => exchange, run = {}, limits, onChange }: JournalOptions) {
    this.#out = out;
    this.#output = new JournalOutput(out, this.#table, limits);
    this.#amend = amend;
    this.#onChange = onChange;
    this.#output.describe({ ...mapStrings(run, this.mask.text), keyVariables: [] });
    this.noteKeyVariables(keyVariablesIn(process.env));
  }

  /** Refuses a file that must not or cannot be written. Nothing is written before the first call ends. */
  static async open(file: string, options: JournalOptions = {}): Promise<Journal> {
    return new Journal(await OutFile.claim(file), options);
  }

  /** The file that calls are going to, which is beside `--out` where that holds an earlier recording. */
  get file(): string | undefined {
    return this.#output.file;
  }

  get header(): JsonObject {
    return this.#output.header;
  }

  get #unwritten(): Entry[] {
    return [...this.#ended, ...this.#open.values()];
  }

  get openCallTimes(): number[] {
    return this.#unwritten.map(({ call }) => call.at);
  }

  maskedOpenCalls(): JournalCall[] {
    return this.#unwritten.map(({ call, order }) => {
      const { res, ...rest } = maskExchange(call.pendingExchange(), this.mask);
      return { exchange: { ...rest, res: res && this.#keys.streamMask.body(res) }, order };
    });
  }

  /** Hides every key that is known so far. */
  get mask(): Mask {
    return this.#keys.mask;
  }

  learnKeys(keys: string[]): void {
    if (this.#isClosed) return;
    const added = this.#keys.learn(keys);
    if (added.length > 0 && !this.#output.isEmpty) {
      this.#lateKeys.push(...added);
      this.#search ??= setTimeout(() => this.#maskLateKeys(), Math.max(0, this.#nextSearchAt - performance.now()));
    }
    if (!this.#keys.areTooMany) return;
    this.#writeEnded();
    this.#maskLateKeys();
    this.#keys.forgetOldest();
  }

  /** The names of variables that held a key, so that a replay can stand in for these and no others. */
  noteKeyVariables(names: string[]): void {
    if (this.#isClosed || names.every((name) => this.#keyVariables.has(name))) return;
    for (const name of names) this.#keyVariables.add(name);
    this.#output.describe({ keyVariables: [...this.#keyVariables].sort() });
  }

  /** `source` tells apart the threads that number their calls each from 1. A call with no end is kept as interrupted. */
  add(event: ToldEvent, source = ''): void {
    if (this.#isClosed) return;
    this.#apply(event, nameOf(event.id, source));
    this.#onChange?.(this);
  }

  #apply(event: ToldEvent, name: string): void {
    if (event.type === 'call-start') {
      const call = new OpenCall(event, this.#table);
      this.learnKeys(keysInRequest(event.url, event.headers, call.request));
      this.#open.set(name, { call, order: ++this.#lastOrder });
      this.calls++;
      return;
    }
    const entry = this.#open.get(name);
    if (!entry) return;
    entry.call.add(event);
    if (event.type === 'call-request') this.learnKeys(keysInRequest('', [], entry.call.request));
    if (event.type !== 'call-end') return;
    this.#open.delete(name);
    // A proxy in this process first hands the end of the reply to the program.
    if (this.#ended.push(entry) === 1) setImmediate(() => this.#writeEnded());
  }

  /** For a `TappedCall` in this process. */
  readonly listener: CallListener & { drop(id: number): void } = {
    start: (event) => this.add(event),
    update: (event) => this.add(typeof event === 'function' ? event() : event),
    drop: (id) => {
      if (this.#open.delete(nameOf(id))) this.calls--;
      this.#onChange?.(this);
    },
  };

  /** Adds a whole call, such as one of another recording. `amend` does not see it. */
  keep(exchange: Exchange): void {
    this.calls++;
    this.#output.write(maskExchange(exchange, this.mask), ++this.#lastOrder);
  }

  /** Writes the calls that are still open. An earlier recording is replaced only if the command and its calls went well. */
  async close(hasSucceeded: boolean): Promise<Saved> {
    this.#isClosed = true;
    try {
      this.#ended.push(...this.#open.values());
      this.#open.clear();
      this.#writeEnded();
      clearTimeout(this.#search);
      // The quick search can miss a key that a stream cut up, so the end has one full pass.
      if (this.#hadLateKeys || this.#lateKeys.length > 0) this.#remask();
      return this.#output.close(hasSucceeded ? this.#outcomes.flaw : 'The command did not succeed');
    } finally {
      await this.#out.release();
    }
  }

  #writeEnded(): void {
    for (const { call, order } of this.#ended.splice(0)) {
      const exchange = this.#amend(call.exchange());
      this.#outcomes.add(exchange);
      this.#output.write(maskExchange(exchange, this.mask), order);
    }
    this.#onChange?.(this);
  }

  /** A prompt may have held a key before any request carried it. */
  #maskLateKeys(): void {
    clearTimeout(this.#search);
    this.#search = undefined;
    if (this.#lateKeys.length === 0) return;
    const start = performance.now();
    this.#hadLateKeys = true;
    if (this.#output.mayHold(this.#lateKeys.splice(0))) this.#remask();
    this.#nextSearchAt = start + (performance.now() - start) * SEARCH_PAUSE_FACTOR;
  }

  #remask(): void {
    this.#keys.forgetPieces();
    this.#output.remask(this.mask);
  }
}
