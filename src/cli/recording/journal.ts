import { CallOutcomes } from '../../analysis/overview/call-outcomes.ts';
import type { CallListener } from '../../capture/events.ts';
import type { ToldEvent, ToolFailure } from '../../capture/hook/protocol.ts';
import type { JournalCall, JournalReader } from '../../formats/journal/read.ts';
import { keyVariablesIn } from '../../masking/environment.ts';
import { keysInRequest } from '../../masking/key-mask.ts';
import type { Mask } from '../../masking/mask.ts';
import { maskExchange } from '../../masking/recording.ts';
import type { Exchange, Recording } from '../../model/recording.ts';
import { PieceTable } from '../../model/request-pieces/table.ts';
import { type JsonObject, mapStrings } from '../../util/json.ts';
import { JournalOutput, type Limits, type Saved } from './journal-output.ts';
import { KeyLearner } from './key-learner.ts';
import type { LiveRun } from './live-run.ts';
import { OpenCall } from './open-call.ts';
import { OutFile } from './out-file.ts';
import { withFailedResults } from './tool-failures.ts';

const nameOf = (id: number, source = '') => `${source} ${id}`;

interface Entry {
  call: OpenCall;
  /** Its place among calls that began in the same millisecond. */
  order: number;
  toolFailures: ToolFailure[] | undefined;
}

export interface JournalOptions {
  /** It sees each call before it is masked. */
  amend?: (exchange: Exchange) => Exchange;
  run?: Partial<Pick<Recording, 'id' | 'name' | 'roleNames' | 'parent'>>;
  /** Given where several journals learn their keys together. */
  keys?: KeyLearner;
  /** What the file holds already, for a run that goes on after its end. */
  earlier?: JournalReader | undefined;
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
  readonly #keys: KeyLearner;
  readonly #sharesKeys: boolean;
  readonly #keyVariables = new Set<string>();
  readonly #outcomes = new CallOutcomes();
  readonly #open = new Map<string, Entry>();
  readonly #ended: Entry[] = [];
  #isClosed = false;

  constructor(out: OutFile, options: JournalOptions) {
    const { amend = (exchange) => exchange, run = {}, limits, onChange, keys, earlier } = options;
    this.#out = out;
    this.#output = new JournalOutput(out, this.#table, limits);
    this.#amend = amend;
    this.#onChange = onChange;
    this.#sharesKeys = keys !== undefined;
    this.#keys =
      keys ??
      new KeyLearner({
        isEmpty: () => this.#output.isEmpty,
        flush: () => this.flush(),
        remask: (late) => this.remask(late),
      });
    if (earlier) this.#output.resume(earlier);
    else this.#output.describe({ ...mapStrings(run, this.mask.text), keyVariables: [] });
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

  get hasOpenCalls(): boolean {
    return this.#open.size > 0;
  }

  get openCallTimes(): number[] {
    return this.#unwritten.map(({ call }) => call.at);
  }

  maskedOpenCalls(): JournalCall[] {
    return this.#unwritten.map(({ call, order }) => {
      const { res, ...rest } = maskExchange(call.pendingExchange(), this.mask);
      return { exchange: { ...rest, res: res && this.#keys.known.streamMask.body(res) }, order };
    });
  }

  /** Hides every key that is known so far. */
  get mask(): Mask {
    return this.#keys.known.mask;
  }

  learnKeys(keys: string[]): void {
    if (!this.#isClosed) this.#keys.learn(keys);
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
      this.#open.set(name, { call, order: ++this.#lastOrder, toolFailures: event.toolFailures });
      this.calls++;
      return;
    }
    const entry = this.#open.get(name);
    if (!entry) return;
    entry.call.add(event);
    if (event.type === 'call-request') this.learnKeys(keysInRequest('', [], entry.call.request));
    if (event.type === 'call-end') this.#end(name);
  }

  #end(name: string): void {
    const entry = this.#open.get(name);
    if (!entry) return;
    this.#open.delete(name);
    // A proxy in this process first hands the end of the reply to the program.
    if (this.#ended.push(entry) === 1) setImmediate(() => this.flush());
  }

  /** For an `ObservedCall` in this process. */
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

  /** Writes a call as far as it came, since its process has gone. */
  interrupt(id: number, source: string): void {
    this.#end(nameOf(id, source));
  }

  /** Writes the calls that are still open. An earlier recording is replaced only if the command and its calls went well. */
  finish(hasSucceeded: boolean): Saved {
    this.#isClosed = true;
    this.#ended.push(...this.#open.values());
    this.#open.clear();
    this.flush();
    if (!this.#sharesKeys) this.#keys.finish();
    return this.#output.close(hasSucceeded ? this.#outcomes.flaw : 'The command did not succeed');
  }

  /** Finishes, and lets other commands write the file. */
  async close(hasSucceeded: boolean): Promise<Saved> {
    try {
      return this.finish(hasSucceeded);
    } finally {
      await this.#out.release();
    }
  }

  /** Writes the calls that have ended. */
  flush(): void {
    if (this.#ended.length === 0) return;
    if (this.#output.isEmpty) this.#output.maskHeader(this.mask);
    for (const { call, order, toolFailures } of this.#ended.splice(0)) {
      const exchange = withFailedResults(this.#amend(call.exchange()), toolFailures);
      this.#outcomes.add(exchange);
      this.#output.write(maskExchange(exchange, this.mask), order);
    }
    this.#onChange?.(this);
  }

  /** Masks the file again if it may hold one of `keys`, or in any case where none are given. */
  remask(keys?: string[]): void {
    this.#output.maskHeader(this.mask);
    if (!keys || this.#output.mayHold(keys)) this.#output.remask(this.#keys.freshMask());
  }
}
