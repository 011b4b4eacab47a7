// Sorts a command's calls into runs. Time decides only when a run is reported as ended, and never where a call goes.
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { access, constants, mkdir } from 'node:fs/promises';
import type { CallListener, CallStart } from '../../../capture/events.ts';
import type { CallOrigin, ToldEvent } from '../../../capture/hook/protocol.ts';
import { keysInRequest } from '../../../masking/key-mask.ts';
import { type Exchange, newExchange } from '../../../model/recording.ts';
import { type Body, bodyFrom } from '../../../util/bytes.ts';
import { withFileName } from '../../file-errors.ts';
import type { CallSink } from '../capture.ts';
import { RecentCalls } from './recent-calls.ts';
import { type FolderOptions, type OpenRun, Runs } from './runs.ts';

/** How long a run with no open call waits for another. */
const QUIET_MS = { afterResponse: 500, duringRequest: 60_000, withoutRequest: 3000 };

/** The proxy's calls come over no connection. */
const PROXY = '';

const TRACEPARENT = /^[\da-f]{2}-(?!0{32})([\da-f]{32})-[\da-f]{16}-/;

const traceOf = ({ headers }: CallStart) =>
  TRACEPARENT.exec(headers.find(([name]) => name.toLowerCase() === 'traceparent')?.[1] ?? '')?.[1];

interface OpenCall {
  start: CallStart & CallOrigin;
  source: string;
  /** Undefined until the request's body is known. */
  run?: OpenRun;
}

export class FolderRecorder implements CallSink {
  readonly followsRequests = true;
  readonly #runs: Runs;
  readonly #recent = new RecentCalls();
  readonly #calls = new Map<string, OpenCall>();
  #hasServer = false;
  #isClosed = false;

  readonly listener: CallListener = {
    start: (event) => this.add(event, PROXY),
    update: (event) => this.add(typeof event === 'function' ? event() : event, PROXY),
  };

  private constructor(runs: Runs) {
    this.#runs = runs;
  }

  /** Refuses a folder that cannot be written, before the command runs and its calls are paid for. */
  static open(folder: string, options: FolderOptions): Promise<FolderRecorder> {
    return withFileName(folder, async () => {
      await mkdir(folder, { recursive: true });
      await access(folder, constants.W_OK);
      return new FolderRecorder(new Runs(folder, options));
    });
  }

  learnKeys(keys: string[]): void {
    if (!this.#isClosed) this.#runs.keys.learn(keys);
  }

  noteKeyVariables(names: string[]): void {
    this.#runs.noteKeyVariables(names);
  }

  add(event: ToldEvent, source: string): void {
    if (this.#isClosed) return;
    const name = `${source} ${event.id}`;
    if (event.type === 'call-start') {
      const call = { start: event, source };
      this.#calls.set(name, call);
      if (event.body !== null) this.#place(call, event.body);
      return;
    }
    const call = this.#calls.get(name);
    if (!call) return;
    const run = call.run ?? this.#place(call, event.type === 'call-request' ? event.body : null);
    run.journal.add(event, source);
    if (event.type !== 'call-end') return;
    this.#calls.delete(name);
    this.#runs.endWhenQuiet(run);
  }

  endRequest(id: string): void {
    for (const { start } of this.#calls.values()) if (start.incoming?.id === id) start.incoming.hasEnded = true;
    const run = this.#runs.open.get(`request ${id}`);
    if (run) this.#endSoon(run);
  }

  /** A development server restarts at every edit, and takes its open calls and requests with it. */
  endSource(source: string): void {
    if (this.#isClosed) return;
    for (const [name, call] of this.#calls) {
      if (call.source !== source) continue;
      const run = call.run ?? this.#place(call, null);
      run.journal.interrupt(call.start.id, source);
      this.#calls.delete(name);
      this.#runs.endWhenQuiet(run);
    }
    for (const run of this.#runs.open.values()) if (run.source === source && run.quietMs !== null) this.#endSoon(run);
  }

  /** Ends every run, and gives the files that were written and are still there. */
  close(): string[] {
    for (const call of this.#calls.values()) if (!call.run) this.#place(call, null);
    this.#isClosed = true;
    for (const run of this.#runs.open.values()) this.#runs.end(run);
    this.#runs.keys.finish();
    return this.#runs.files.filter((file) => existsSync(file));
  }

  #endSoon(run: OpenRun): void {
    run.quietMs = QUIET_MS.afterResponse;
    this.#runs.endWhenQuiet(run);
  }

  #place(call: OpenCall, body: Body | null): OpenRun {
    const { url, method, at, headers } = call.start;
    const req = body instanceof Uint8Array ? bodyFrom(body) : body;
    // The title is made now, and must not show this request's own key.
    this.learnKeys(keysInRequest(url, headers, req));
    const run = this.#runOf(call, newExchange({ url, method, at, req, state: 'pending' }));
    call.run = run;
    run.journal.add(call.start, call.source);
    this.#runs.endWhenQuiet(run);
    return run;
  }

  #runOf({ start, source }: OpenCall, first: Exchange): OpenRun {
    const { incoming, inServer = false } = start;
    const opening = { first, source, label: incoming?.label, quietMs: QUIET_MS.withoutRequest };
    this.#hasServer ||= inServer;
    if (incoming) {
      const quietMs = incoming.hasEnded ? QUIET_MS.afterResponse : QUIET_MS.duringRequest;
      return this.#runs.get(`request ${incoming.id}`, { ...opening, quietMs });
    }
    const trace = traceOf(start);
    if (trace) return this.#runs.get(`trace ${trace}`, opening);
    // A script may turn out to be a server, and its conversations must then still be found.
    const keptAs = (key: string) => ({ ...opening, onCall: (exchange: Exchange) => this.#recent.add(exchange, key) });
    if (source !== PROXY && !this.#hasServer) return this.#runs.get('script', { ...keptAs('script'), quietMs: null });

    this.#runs.flush();
    const [key = randomUUID(), ...others] = this.#recent.runsBefore(first);
    const run = this.#runs.get(key, keptAs(key));
    for (const other of others) if (this.#runs.absorb(run, other)) this.#recent.move(other, key);
    return run;
  }
}
