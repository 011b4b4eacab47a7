// A fork is a live replay with one change. Whatever the change does not reach still matches the recording, and is replayed.
import { applyPatch, structuredPatch } from 'diff';
import { safeHeaders } from '../masking/headers.ts';
import type { Call } from '../model/call.ts';
import type { ApiRequest, WrittenReply } from '../model/provider.ts';
import { FORKED_PARTS, type ForkedPart, newExchange, type Parent } from '../model/recording.ts';
import { type Run, roleOfCall } from '../model/run.ts';
import { readCall } from '../providers/calls.ts';
import { writerFor } from '../providers/index.ts';
import { messageGroupsOf } from '../providers/writing/message-groups.ts';
import { checkedRequest, requestOf, whyNotSendable } from '../providers/writing/recorded-request.ts';
import { partsOf, type RequestChanges, withParts } from '../providers/writing/request.ts';
import { breaksSignatures, withoutSignedReasoning } from '../providers/writing/signed-reasoning.ts';
import { bodyFrom } from '../util/bytes.ts';
import { digest } from '../util/digest.ts';
import { type JsonObject, sameJson } from '../util/json.ts';
import { UserError } from '../util/text.ts';
import type { Match } from './match.ts';
import type { Reply } from './recorded-reply.ts';
import { roleOfRequest } from './roles.ts';
import type { Intervention, ReplayRequest, ReplaySession } from './session.ts';

/** A fork is plain data, so that it can be stored or posted. With no reply and no changes, the call is asked afresh. */
export interface Fork {
  /** The index of the recorded call at which the fork begins. */
  call: number;
  reply?: WrittenReply | undefined;
  /**
   * Changes to that call's request. The prompt, tools, model and settings hold for its role from there on, and changes
   * to its messages hold for the rest of its conversation.
   */
  changes?: RequestChanges | undefined;
}

function forkedCall({ calls }: Run, fork: Fork): Call {
  const call = calls[fork.call];
  if (!call) throw new UserError(`The run has no call ${fork.call}.`, `這個跑程沒有第 ${fork.call} 次呼叫。`);
  return call;
}

/** The parts that the fork really changes. It throws a `UserError` for a fork that cannot be made. */
export function changedParts(run: Run, fork: Fork): ForkedPart[] {
  const recorded = requestOf(forkedCall(run, fork));
  if (fork.reply) writtenReply(recorded, fork.reply, '');
  const [before, after] = [partsOf(recorded), partsOf(checkedRequest(withParts(recorded, fork.changes ?? {})))];
  if (before.model !== after.model && writerFor(recorded.api).modelHeader)
    throw new UserError(
      `This call's API (${recorded.api}) names the model in a header, which a fork cannot change.`,
      `這次呼叫的 API（${recorded.api}）把模型寫在標頭裡，分支無法修改。`,
    );
  return FORKED_PARTS.filter((part) => (part === 'reply' ? fork.reply : !sameJson(before[part], after[part])));
}

/** The recorded calls that the change could reach, which tell what a fork may cost. */
export const reachableCalls = ({ calls }: Run, { call, reply }: Fork): Call[] => calls.slice(reply ? call + 1 : call);

/** The `parent` field of the run that a fork makes. */
export function parentOfFork(run: Run, fork: Fork): Parent {
  const { id, name } = run.recording;
  return { id, name, fork: { call: fork.call, changed: changedParts(run, fork) } };
}

function writtenReply(request: ApiRequest, written: WrittenReply, id: string): Reply {
  const wire = writerFor(request.api).writeReply?.(request, written, id);
  if (!wire)
    throw new UserError(
      `A reply cannot be written in this call's API (${request.api}). Change its request, or ask it afresh.`,
      `無法用這次呼叫的 API（${request.api}）撰寫回覆。請改為修改請求，或重新詢問。`,
    );
  return { kind: 'reply', status: 200, headers: { 'content-type': wire.contentType }, body: wire.body, ms: 0 };
}

/** A role's prompt can hold different values in each call. The edit is applied as a patch, so that they are kept. */
function editedPrompt(recorded: string, edited: string, sent: string): string {
  if (sent === recorded) return edited;
  const patch = structuredPatch('', '', `${recorded}\n`, `${edited}\n`, '', '', { context: 0 });
  const patched = applyPatch(`${sent}\n`, patch);
  return patched === false ? edited : patched.slice(0, -1);
}

/** Settings that the user left alone stay as the program sends them. */
function editedSettings(recorded: JsonObject, edited: JsonObject, sent: JsonObject): JsonObject {
  const isChanged = (key: string) => !sameJson(recorded[key], edited[key]);
  return Object.fromEntries([
    ...Object.entries(sent).filter(([key]) => !isChanged(key)),
    ...Object.entries(edited).filter(([key]) => isChanged(key)),
  ]);
}

/** Makes `session` a fork. It must be live, or no request can go to the provider. */
export function forkIntervention(session: ReplaySession, fork: Fork) {
  const { run } = session;
  const call = forkedCall(run, fork);
  const [recorded, role, changed] = [requestOf(call), roleOfCall(run, call), changedParts(run, fork)];
  const before = partsOf(recorded);
  const replyId = digest([run.recording.id, JSON.stringify(fork)]);

  function changesFor(request: ApiRequest, isForkedCall: boolean): RequestChanges {
    const { system, messages, layout, tools, model, settings } = fork.changes ?? {};
    const sent = partsOf(request);
    const has = (part: ForkedPart) => changed.includes(part);
    // The program still holds the old messages, and sends them again at each later step.
    const continues = isForkedCall || sameJson(sent.messages.slice(0, before.messages.length), before.messages);
    const laterGroups = () =>
      [...messageGroupsOf(request).keys()].slice(messageGroupsOf(recorded).length).map((group) => ({ group }));
    return {
      ...(has('system') && { system: editedPrompt(before.system, system ?? '', sent.system) }),
      ...(has('tools') && { tools }),
      ...(has('model') && { model }),
      ...(has('settings') && { settings: editedSettings(before.settings, settings ?? {}, sent.settings) }),
      ...(has('messages') && continues && { messages, layout: layout && [...layout, ...laterGroups()] }),
    };
  }

  function withChanges(request: ApiRequest, isForkedCall: boolean): ApiRequest {
    const edited = withParts(request, changesFor(request, isForkedCall));
    return breaksSignatures(request, edited) ? withoutSignedReasoning(edited) : edited;
  }

  /** The provider never stored a written reply, so a request that refers to it by id must carry it in full. */
  function withReplyInlined(request: ApiRequest): ApiRequest {
    const { inlineReply } = writerFor(request.api);
    if (!fork.reply || !inlineReply) return request;
    return { ...request, body: inlineReply(request.body, recorded.body, fork.reply, replyId) };
  }

  /**
   * Whether this is a later call of the forked role. Parallel calls arrive in any order, so an unchanged call is placed
   * by its index in the recording. Any other call is later if it arrives after the forked one.
   */
  function isRoleAfterFork(sent: Call, { recorded: index, differences }: Match): boolean {
    const matched = run.calls[index ?? -1];
    const isAfter = matched && differences.length === 0 ? matched.index > fork.call : session.state.hasForked === true;
    return isAfter && role === (matched ? roleOfCall(run, matched) : roleOfRequest(run, session.state.progress, sent));
  }

  /** An app's steps are known, so those before the fork keep their replies even if its prompts have changed since. */
  const isKeptStep = ({ recorded: index }: Match) =>
    session.options.chooseInApp !== undefined && !session.state.hasForked && index !== null && index < fork.call;

  return async (incoming: ReplayRequest, match: Match): Promise<Intervention | undefined> => {
    if (match.served.kind === 'reply' && isKeptStep(match)) return { served: match.served };
    const { method, url, body } = incoming;
    const req = body instanceof Uint8Array ? bodyFrom(body) : body;
    const sent = readCall(newExchange({ method, url, req, reqHeaders: safeHeaders(incoming.headers) }), -1);
    if (whyNotSendable(sent)) return undefined;
    const request = requestOf(sent);
    const isForkedCall = match.recorded === fork.call && !session.state.hasForked;
    if (isForkedCall) session.state.hasForked = true;
    if (isForkedCall && fork.reply) return { served: writtenReply(request, fork.reply, replyId) };
    const isChanged = isForkedCall || isRoleAfterFork(sent, match);
    const edited = withReplyInlined(isChanged ? withChanges(request, isForkedCall) : request);
    if (sameJson(edited, request)) return isForkedCall ? { request: incoming } : undefined;
    return { request: { ...incoming, url: edited.url, body: JSON.stringify(edited.body) } };
  };
}
