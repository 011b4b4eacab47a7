// Chooses the recorded reply for a request. It looks for an identical request, then for one that differs only in what a
// replay ignores, and last for the most similar call of the same role.

import { type Clocks, spansOf, type TimeSpan } from '../analysis/volatile/clock.ts';
import { type IgnoredKind, ignoredChanges, withoutVolatile } from '../analysis/volatile/values.ts';
import { keysInRequest } from '../masking/key-mask.ts';
import type { Mask } from '../masking/mask.ts';
import type { Exchange } from '../model/recording.ts';
import { sameBody } from '../model/request-pieces/table.ts';
import { type Role, type Run, roleOfCall } from '../model/run.ts';
import { readCall, userText } from '../providers/calls.ts';
import { unique } from '../util/json.ts';
import { memoize } from '../util/memoize.ts';
import { excerpt, say, type Text } from '../util/text.ts';
import { hostOf, pathOf } from '../util/urls.ts';
import { type Difference, RequestDiffer } from './diff.ts';
import { nearestCall } from './nearest.ts';
import { ADDRESS, changedParts, memoizePairs, PartTable, valueOfPart } from './parts.ts';
import { type Progress, queuesBy, unusedIn } from './progress.ts';
import { hasEnded, type Served, servedOf, wasCutOff } from './recorded-reply.ts';
import { type Comparable, type ReplayRequest, RequestReader } from './requests.ts';
import { roleOfRequest } from './roles.ts';

export interface Match {
  /** The index of the recorded call that the request was compared with. It can be set even if the request is refused. */
  recorded: number | null;
  served: Served;
  differences: Difference[];
  /** The role is named only if there is a difference, because naming it needs an analysis of the whole run. */
  role: Text | null;
  ignored: IgnoredKind[];
  /** The request names a job or a stored conversation other than the recorded one, so a live replay must forward it. */
  namesOtherResource?: boolean;
}

export interface MatcherInput {
  exchanges: Exchange[];
  /** Called only once a request differs. */
  readRun: () => Run;
  /** The indexes of the calls that may be served. By default, all. */
  only?: number[];
  /** A recorded request that fails this test is never served, and is not reported as unused. */
  isPipelineRequest?: ((exchange: Exchange) => boolean) | undefined;
  ignore?: RegExp[] | undefined;
}

/** A longer body is looked up by its length, since hashing it would cost more than comparing it. */
const LONGEST_KEY = 2048;

const exactKey = ({ service, route, headers, body }: Comparable) =>
  `${service} ${route} ${headers} ${body?.length ?? 0} ${typeof body === 'string' && body.length < LONGEST_KEY ? body : ''}`;

const isConversation = ({ call }: Comparable) =>
  !call.notRead && call.endpoint !== 'embeddings' && call.request.messages.length > 0;

/** A caller can read a reply only if the API and the choice of streaming are the same. This is a key for both. */
const replyFormatOf = memoize((request: Comparable) => {
  const { service, route, parts, call, headers } = request;
  const flag = parts.find(({ field }) => field === 'stream');
  const streams = String(flag ? valueOfPart(flag) : call.api === 'ollama' || /streaming":"true/.test(headers));
  const action = route.slice(Math.max(route.lastIndexOf(':'), route.lastIndexOf('/')));
  const isModel = isConversation(request) || service.endsWith(' ');
  return `${isModel ? action : service + withoutVolatile(pathOf(route))} ${/^true$/i.test(streams)}`;
});

const byReplyFormat = memoize((calls: Comparable[]) => queuesBy(calls, (call) => [replyFormatOf(call)]));
const byShape = memoize((calls: Comparable[]) => queuesBy(calls, ({ shape }) => [shape]));

const idsOf = ({ parts }: Comparable) =>
  parts
    .flatMap(({ values, removed }) => [...values, ...removed].flatMap(({ kind, text }) => (kind === 'id' ? text : [])))
    .join();

const byIds = memoize((calls: Comparable[]) => queuesBy(calls, (call) => [idsOf(call)]));

const sameIdsIn = (calls: Comparable[], sent: Comparable) =>
  calls.length > 1 ? (byIds(calls).get(idsOf(sent)) ?? []) : calls;

const namesOtherResource = (recorded: Comparable, sent: Comparable) =>
  changedParts(recorded.parts, sent.parts).some(([was]) =>
    [ADDRESS, 'previous_response_id'].includes(was?.field ?? ''),
  );

const noReplyLeft = ({ en, zh }: Text, isRepeat: boolean): Text =>
  isRepeat
    ? say(
        `no reply is left for "${en}": it sent this request more often than when it was recorded.`,
        `「${zh}」已經沒有回覆可用：這個請求送出的次數比錄製時多。`,
      )
    : say(
        `no reply is left for "${en}": it made more calls than when it was recorded.`,
        `「${zh}」已經沒有回覆可用：呼叫的次數比錄製時多。`,
      );

const inOtherFormat = ({ en, zh }: Text): Text =>
  say(
    `the replies for "${en}" were recorded in another API, or with streaming set otherwise.`,
    `「${zh}」的回覆是用另一種 API 或不同的串流設定錄下的。`,
  );

const refused = (why: Text): Match => ({
  recorded: null,
  served: { kind: 'refusal', why },
  differences: [],
  role: null,
  ignored: [],
});

/** A matcher holds only indexes and caches. Which replies are used is kept in the `Progress` that the caller passes. */
export class Matcher {
  readonly #readRun: () => Run;
  readonly #parts: PartTable;
  readonly #reader: RequestReader;
  readonly #differ: RequestDiffer;
  readonly #spans: (TimeSpan | null)[];
  /** The calls that may be served, in order of preference. */
  readonly #calls: Comparable[];
  readonly #byIndex: Map<number, Comparable>;
  readonly #exact: Map<string, Comparable[]>;
  readonly #ignoredBetween = memoizePairs<IgnoredKind[] | null>();
  readonly #callsOfRole = memoize((role: Role) => {
    const indexes = new Set(role.calls.map(({ index }) => index));
    return this.#calls.filter(({ index }) => indexes.has(index));
  });

  constructor({ exchanges, readRun, only, isPipelineRequest = () => true, ignore = [] }: MatcherInput) {
    this.#readRun = readRun;
    this.#parts = new PartTable(ignore);
    this.#reader = new RequestReader(exchanges, this.#parts);
    this.#differ = new RequestDiffer(this.#parts, ignore);
    this.#spans = spansOf(exchanges);
    const calls = (only ?? [...exchanges.keys()]).flatMap((index) => {
      const exchange = exchanges[index];
      if (!exchange || !isPipelineRequest(exchange)) return [];
      return this.#reader.recorded(exchange, index, () => readRun().calls[index] ?? readCall(exchange, index));
    });
    // A call that was cut off by a reload or an exit is served only if no other is left.
    const isCutOff = ({ exchange }: Comparable) => wasCutOff(exchange);
    this.#calls = [...calls.filter((call) => !isCutOff(call)), ...calls.filter(isCutOff)];
    this.#byIndex = new Map(calls.map((call) => [call.index, call]));
    this.#exact = queuesBy(this.#calls, (call) => [exactKey(call)]);
  }

  get mask(): Mask {
    return this.#parts.mask;
  }

  /** Adds API keys to mask, and returns whether any of them is new. */
  addKeys(keys: Iterable<string>): boolean {
    const isNew = this.#parts.addKeys(keys);
    if (isNew) this.#differ.clearCache();
    return isNew;
  }

  /** The indexes of the whole replies that no request has asked for. */
  unused({ uses }: Progress): number[] {
    return this.#calls.flatMap(({ index, exchange }) => (!uses[index] && hasEnded(exchange) ? index : []));
  }

  /** Chooses a reply, and marks it as used in `progress`. */
  match(progress: Progress, request: ReplayRequest): Match {
    const sent = this.#read(request);
    const clocksFor = this.#clocks(progress, request);
    const exact = this.#exact.get(exactKey(sent)) ?? [];
    const isSame = (call: Comparable) => sameBody(call.body, sent.body) || !(call.body?.length || sent.body?.length);
    const own =
      unusedIn(progress, exact, 1).find(isSame) ??
      exact.find((call) => (progress.uses[call.index] ?? 'borrowed') === 'borrowed' && isSame(call));
    if (own) {
      progress.uses[own.index] = 'exact';
      return { recorded: own.index, served: servedOf(own), differences: [], role: null, ignored: [] };
    }
    return this.#matchEquivalent(progress, sent, clocksFor) ?? this.#matchNearest(progress, sent, clocksFor);
  }

  /** How a request differs from a call that an app's own hooks chose for it. */
  compare(progress: Progress, index: number, request: ReplayRequest): Omit<Match, 'served'> {
    const recorded = this.#byIndex.get(index);
    if (!recorded) return { recorded: index, differences: [], role: null, ignored: [] };
    return this.#compared(recorded, this.#read(request), this.#clocks(progress, request)(recorded));
  }

  #read(request: ReplayRequest): Comparable {
    this.addKeys(keysInRequest(request.url, request.headers));
    return this.#reader.sent(request);
  }

  #clocks(progress: Progress, { at = Date.now() }: ReplayRequest): (recorded: Comparable) => Clocks {
    progress.startedAt = Math.min(progress.startedAt ?? at, at);
    const after: TimeSpan = [progress.startedAt, at];
    return ({ index }) => ({ before: this.#spans[index] ?? null, after });
  }

  /** Returns the kinds of ignored change between two requests. `isAll` is true if they have no other change. */
  #ignored(recorded: Comparable, sent: Comparable, clocks: Clocks): { kinds: IgnoredKind[]; isAll: boolean } {
    const found = changedParts(recorded.parts, sent.parts).map(([was, is]): IgnoredKind[] | null => {
      if (!was || !is) return (was ?? is)?.shape ? null : ['pattern'];
      return was.shape === is.shape ? this.#ignoredBetween(was, is, () => ignoredChanges(was, is, clocks)) : null;
    });
    return { kinds: unique(found.flatMap((kinds) => kinds ?? [])), isAll: !found.includes(null) };
  }

  #compared(recorded: Comparable, sent: Comparable, clocks: Clocks): Omit<Match, 'served'> {
    const differences = this.#differ.differences(recorded, sent, clocks);
    const role = differences.length > 0 ? this.#nameOf(recorded) : null;
    return { recorded: recorded.index, differences, role, ignored: this.#ignored(recorded, sent, clocks).kinds };
  }

  /** A call to a model is named by its role, and any other call by its address. */
  #nameOf({ call, exchange: { method, url } }: Comparable): Text {
    const address = this.mask.text(`${method} ${hostOf(url)}${pathOf(url).replace(/^\w+:\/\/[^/]*/, '')}`);
    const role =
      call.api || call.request.model || call.endpoint !== 'chat' ? roleOfCall(this.#readRun(), call) : undefined;
    return (method === 'POST' && role?.name) || say(address, address);
  }

  /** Looks for a recorded request that differs only in what is ignored. It returns null if there is none. */
  #matchEquivalent(progress: Progress, sent: Comparable, clocksFor: (recorded: Comparable) => Clocks): Match | null {
    const { uses } = progress;
    const sameShape = byShape(this.#calls).get(sent.shape) ?? [];
    const ignored = (call: Comparable) => this.#ignored(call, sent, clocksFor(call));
    const isEquivalent = (call: Comparable) => ignored(call).isAll;
    const hasSameIds = (call: Comparable) => {
      const { kinds, isAll } = ignored(call);
      return isAll && !kinds.includes('id');
    };
    const found = (call: Comparable): Match => ({
      recorded: call.index,
      served: servedOf(call),
      differences: [],
      role: null,
      ignored: ignored(call).kinds,
      namesOtherResource: namesOtherResource(call, sent),
    });
    const nearest = nearestCall(progress, sameShape, sent.parts, isEquivalent);
    if (nearest && hasSameIds(nearest)) {
      uses[nearest.index] = 'equivalent';
      return found(nearest);
    }
    const own = sameIdsIn(sameShape, sent).filter(hasSameIds);
    const free = own.find(({ index }) => (uses[index] ?? 'borrowed') === 'borrowed');
    // An earlier request with new ids may have taken this request's reply. It is then counted against `nearest` instead.
    const taken = nearest && own.find(({ index }) => uses[index] === 'other-id');
    const chosen =
      free ??
      taken ??
      (own.length > 0
        ? null
        : (nearest ?? sameShape.find((call) => uses[call.index] === 'borrowed' && isEquivalent(call))));
    if (chosen) {
      if (nearest && chosen === taken) uses[nearest.index] = 'other-id';
      uses[chosen.index] = own.length > 0 ? 'equivalent' : 'other-id';
      return found(chosen);
    }
    // This request is unchanged but was sent too often, so it must not borrow another call's reply.
    const usedUp = own[0] ?? sameShape.find(isEquivalent);
    return usedUp ? refused(noReplyLeft(this.#nameOf(usedUp), true)) : null;
  }

  #matchNearest(progress: Progress, sent: Comparable, clocksFor: (recorded: Comparable) => Clocks): Match {
    const role = isConversation(sent) ? roleOfRequest(this.#readRun(), progress, sent.call) : undefined;
    if (isConversation(sent) && !role) {
      const words = excerpt(this.mask.text(sent.call.request.system || userText(sent.call)), 60);
      return refused(
        say(`the recording has no role like this one: "${words}".`, `錄製檔裡沒有這樣的角色：「${words}」。`),
      );
    }
    const calls = role ? this.#callsOfRole(role) : this.#calls;
    const sameFormat = byReplyFormat(calls).get(replyFormatOf(sent));
    const nearest = nearestCall(progress, sameFormat ?? (role ? calls : []), sent.parts);
    const name = () => role?.name ?? this.#nameOf(sameFormat?.[0] ?? sent);
    if (!nearest && (role || sameFormat)) return refused(noReplyLeft(name(), false));
    if (!nearest)
      return refused(say(`the recording has no call like ${name().en}.`, `錄製檔裡沒有像 ${name().zh} 這樣的呼叫。`));
    const compared = this.#compared(nearest, sent, clocksFor(nearest));
    if (!sameFormat) return { ...compared, served: { kind: 'refusal', why: inOtherFormat(name()) } };
    progress.uses[nearest.index] = compared.differences.length > 0 ? 'borrowed' : 'equivalent';
    return { ...compared, served: servedOf(nearest), namesOtherResource: namesOtherResource(nearest, sent) };
  }
}
