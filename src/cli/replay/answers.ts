// Puts the replay session behind the hooks and the proxy.
import type { Action, Failure, Notice } from '../../capture/hook/protocol.ts';
import type { Recording } from '../../model/recording.ts';
import { isStored, isStoredAddress, mayPass, type TrafficPolicy } from '../../providers/traffic-policy.ts';
import type { Failure as RecordedFailure, Reply } from '../../replay/recorded-reply.ts';
import type { Decision, ReplayRequest } from '../../replay/session.ts';
import { textOf } from '../../util/bytes.ts';
import { explain, say } from '../../util/text.ts';
import { hostOf } from '../../util/urls.ts';
import type { ReplayHandlers } from '../recording/capture.ts';
import { parseHost } from '../recording/host-option.ts';
import { Traffic } from '../recording/traffic.ts';
import { replayForProxy } from './proxy-answers.ts';
import type { ReplaySession } from './session.ts';

/** Adds the hosts whose calls the recording holds although the policy would not store them, such as a tool's. */
export function withRecordedHosts(policy: TrafficPolicy, { exchanges }: Recording): TrafficPolicy {
  const hosts = new Set(policy.also);
  const checked = new Set<string>();
  for (const exchange of exchanges) {
    const { method, url } = exchange;
    if (checked.has(method + url) || !hostOf(url)) continue;
    checked.add(method + url);
    if (!(isStoredAddress(policy, method, url) ?? isStored(policy, method, url, textOf(exchange.req))))
      hosts.add(parseHost(new URL(url).host));
  }
  return { ...policy, also: [...hosts] };
}

const failureOf = (failure: RecordedFailure): Failure =>
  failure.kind === 'timeout'
    ? { reason: 'timeout', ms: failure.waitMs, error: failure.error }
    : { reason: 'network', ms: failure.ms, error: failure.error };

function serving(served: Reply | RecordedFailure): Action {
  if (served.kind !== 'reply') return { action: 'fail', failure: failureOf(served) };
  const { status, headers, body, breaksOff } = served;
  return {
    action: 'serve',
    status,
    headers: Object.entries(headers),
    body,
    failure: breaksOff && failureOf(breaksOff),
  };
}

function actionOf(decision: Decision, asked: ReplayRequest): Action {
  if (decision.action !== 'forward') return serving(decision.action === 'serve' ? decision.served : decision.reply);
  if (!decision.edited) return { action: 'forward' };
  const { url, body } = decision.request;
  return { action: 'forward', url: url === asked.url ? undefined : url, body };
}

/** `policy` is the user's own, without the recorded hosts. */
export function answersFrom(session: ReplaySession, policy: TrafficPolicy): ReplayHandlers {
  const { recording } = session;

  function isRefusedCall({ url, transport }: Omit<Notice, 'type'>): boolean {
    const host = hostOf(url);
    const isToRecordedHost = url.startsWith('tcp:') && recording.exchanges.some((one) => hostOf(one.url) === host);
    if (!isStored(policy, 'GET', url) && !isToRecordedHost && !transport?.startsWith('request')) return false;
    const why = `a ${transport ?? 'connection'} to ${host} cannot be answered from a recording, and was stopped.`;
    session.refuse({ url }, say(why, `連往 ${host} 的連線無法用紀錄回覆，已擋下。`));
    return true;
  }
  const traffic = new Traffic(isRefusedCall);

  /** A new request to a tool's host is other traffic, and no call to a model. */
  function decideOther(request: ReplayRequest): Decision {
    if (mayPass(policy, request.url)) return { action: 'forward', request, edited: false };
    traffic.note({ what: 'refused', url: request.url });
    const error = `Error: Crew Recorder replay: this request to ${hostOf(request.url)} is not in the recording. (ECONNREFUSED)`;
    return { action: 'serve', served: { kind: 'network-failure', ms: 0, error }, call: null };
  }

  async function decide(request: ReplayRequest): Promise<Decision> {
    const { method, url, body } = request;
    try {
      const isCall =
        isStoredAddress(policy, method, url) || session.knows(request) || isStored(policy, method, url, textOf(body));
      return isCall ? await session.decide(request) : decideOther(request);
    } catch (error) {
      const { en, zh } = explain(error);
      return session.refuse(request, say(`a request could not be matched: ${en}`, `無法比對請求：${zh}`));
    }
  }

  return {
    traffic,
    forHook: async ({ method, url, headers, body }) => {
      const request = { method, url, headers, body };
      return actionOf(await decide(request), request);
    },
    forProxy: replayForProxy({ decide, recording }),
    addKeys: (keys) => session.addKeys(keys),
  };
}
