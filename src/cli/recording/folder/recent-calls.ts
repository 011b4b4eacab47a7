// Where no request is known to have caused a call, its own content says which earlier calls it goes with.
import { handoffsOf } from '../../../analysis/handoffs/index.ts';
import { readRunAs } from '../../../analysis/read-run.ts';
import type { Call } from '../../../model/call.ts';
import { GENERAL_APP } from '../../../model/general-app.ts';
import { type Exchange, newRecording } from '../../../model/recording.ts';
import { turnOf } from '../../../model/run.ts';
import { readCall } from '../../../providers/calls.ts';
import { textOf } from '../../../util/bytes.ts';
import { digest } from '../../../util/digest.ts';
import { unique } from '../../../util/json.ts';
import { pathOf } from '../../../util/urls.ts';

/** This bounds both the memory and the time that a call takes to place. */
const KEPT_CALLS = 100;

const ID_IN_PATH = /(?<=\/)(?=[\w-]*\d)[\w-]{8,}(?=\/|$)/g;

/** A poll or a download names the job that an earlier reply gave. */
function jobsNamedBy({ exchange }: Call, earlier: Call[]): Call[] {
  const ids = pathOf(exchange.url).match(ID_IN_PATH) ?? [];
  return earlier.filter((call) => ids.some((id) => textOf(call.exchange.res).includes(`"${id}"`))).slice(-1);
}

function sourcesOf(call: Call, earlier: Call[]): Call[] {
  const calls = [...earlier, call];
  const run = readRunAs(GENERAL_APP, newRecording({ id: '', exchanges: calls.map(({ exchange }) => exchange) }), calls);
  const turn = turnOf(run, call);
  const before = turn && (run.threads[turn.thread]?.turns.at(-2) ?? turn.previous);
  if (before) return [before.call];
  const senders = handoffsOf(run).flatMap(({ from, to }) => (to === call ? from : []));
  return senders.length > 0 || turn ? senders : jobsNamedBy(call, earlier);
}

interface Entry {
  call: Call;
  run: string;
  /** The digests of the requests that came of it. */
  followers: Set<string>;
}

function entriesBefore(request: Exchange, entries: Entry[]): Entry[] {
  const earlier = entries.map(({ call }, index) => ({ ...call, index }));
  const sources = sourcesOf(readCall(request, earlier.length), earlier);
  return entries.filter((_, index) => sources.some((call) => call.index === index));
}

const runsOf = (entries: Entry[]) => unique(entries.map(({ run }) => run));

/** Runs that say the same things are not joined for it, where one of them holds all that the request was given. */
function fewestBefore(request: Exchange, entries: Entry[]): Entry[] {
  const found = entriesBefore(request, entries);
  if (runsOf(found).length < 2) return found;
  const inOneRun = entriesBefore(
    request,
    entries.filter(({ run }) => run === found.at(-1)?.run),
  );
  return inOneRun.length >= found.length ? inOneRun : found;
}

/** The latest calls that have ended, each with the key of its run. */
export class RecentCalls {
  readonly #entries: Entry[] = [];

  add(exchange: Exchange, run: string): void {
    const entry = { call: readCall(exchange, 0), run, followers: new Set<string>() };
    if (this.#entries.push(entry) > KEPT_CALLS) this.#entries.shift();
  }

  move(from: string, to: string): void {
    for (const entry of this.#entries) if (entry.run === from) entry.run = to;
  }

  /**
   * The run whose conversation a request continues, or else those that handed it text, the oldest first. Of runs that
   * say the same things, one that has not made this request yet comes first.
   */
  runsBefore(request: Exchange): string[] {
    const asked = digest([request.url, request.req]);
    const entries = this.#entries.toSorted((a, b) => (a.call.exchange.at ?? 0) - (b.call.exchange.at ?? 0));
    const haveAsked = runsOf(entries.filter(({ followers }) => followers.has(asked)));
    const fresh = fewestBefore(
      request,
      entries.filter(({ run }) => !haveAsked.includes(run)),
    );
    const found = fresh.length > 0 || haveAsked.length === 0 ? fresh : fewestBefore(request, entries);
    for (const { followers } of found) followers.add(asked);
    return runsOf(found);
  }
}
