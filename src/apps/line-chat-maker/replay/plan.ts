// Turns a run into the list of button presses that replays it.

import type { Call } from '../../../model/call.ts';
import { chatResultsOf, plainLedger } from '../../../model/ledger.ts';
import type { Action } from '../../../model/recording.ts';
import { userText } from '../../../providers/calls.ts';
import { hasOutcome } from '../../../replay/recorded-reply.ts';
import { isObject, parseJson } from '../../../util/json.ts';
import { memoize } from '../../../util/memoize.ts';
import { withActions } from '../analysis/actions.ts';
import { readScript, type Script } from '../analysis/executor/script.ts';
import { FINE_TUNE_MARKER, screenplayGivenTo } from '../analysis/executor/steps.ts';
import { crewRoleOf } from '../analysis/roles.ts';
import type { AppRun } from '../analysis/run.ts';
import { ACTION_KINDS, type AppActionKind } from '../constants.ts';
import { chatDifference, type RecordedChat, withKeptPictures } from './chats.ts';
import type { Fields } from './cue.ts';

export interface Press {
  kind: AppActionKind;
  calls: Call[];
  fields: Fields;
  /** Null where it is not known, and for a write, which does not touch the chat. */
  before: RecordedChat | null;
  after: RecordedChat | null;
}

export interface Plan {
  presses: Press[];
  /** The chat as the user left it, with what they did after the last press. */
  final: RecordedChat | null;
  /** Actions that no press can make again. Their results are put in as recorded. */
  skipped: AppActionKind[];
}

const kindOf = ({ kind }: Action) => ACTION_KINDS.find((known) => known === kind);
const known = (script: unknown): RecordedChat | null =>
  script ? { script: readScript(script), knowsPictures: true } : null;

/** Reads the text boxes back from the request, which works for another tool's recording too. */
function fieldsOf(kind: AppActionKind, action: Action, first: Call, runTopic: string): Fields {
  const text = userText(first);
  const topic = action.topic || runTopic;
  if (kind === 'fine-tune') return { instruction: text.slice(text.indexOf(FINE_TUNE_MARKER)).replace(/^.*?:/, '') };
  if (kind === 'write') {
    const [, asked = topic, screenplay = ''] = /^需求:(.*?)(?:\n\n既有劇本\([^\n]*\n(.*))?$/s.exec(text) ?? [];
    return { topic: asked, screenplay };
  }
  if (kind !== 'build') return {};
  const [, need, task] = /\n\n(?:使用者原始需求:(.*?)\n\n以下是使用者定稿的劇本|使用者任務:(.*)$)/s.exec(text) ?? [];
  return {
    topic: need === '(見劇本)' ? '' : (need ?? task ?? topic),
    screenplay: task ? '' : (screenplayGivenTo(first) ?? action.outputText),
  };
}

/** The art director is shown the chat, cut where it is long. */
function chatShownToArt(call: Call): Script | null {
  const value = crewRoleOf(call) === 'art' ? parseJson(userText(call).split('\n', 2)[1] ?? '') : null;
  return isObject(value) && Array.isArray(value.messages) ? readScript(value) : null;
}

function chatsOf(run: AppRun, calls: Call[], stored: RecordedChat | null, result: RecordedChat | null) {
  const own = new Set(calls);
  const steps = run.steps.filter(({ call }) => own.has(call));
  const left = steps.at(-1)?.after;
  const sent = steps[0]?.opening ?? (calls[0] && chatShownToArt(calls[0]));
  // What the app sent outranks the last chat stored: an edit may have been made while nothing was recorded.
  const isAsStored =
    !sent || (stored?.knowsPictures && !chatDifference({ script: sent, knowsPictures: true }, stored.script));
  const before = isAsStored ? stored : known(left && result ? withKeptPictures(sent, left, result.script) : sent);
  return { before, after: result ?? known(left) ?? (before && { ...before, knowsPictures: false }) };
}

function makePlan(run: AppRun): Plan {
  const hasActions = run.recording.actions.some(kindOf);
  const recording = hasActions ? run.recording : withActions({ ...run, recording: { ...run.recording, actions: [] } });
  const ledger = (hasActions && recording.ledger) || plainLedger(recording, 0);
  const results = chatResultsOf({ ...recording, ledger }).filter(({ pageState }) => pageState);
  const crewCalls = run.calls.filter(crewRoleOf);
  const plan: Plan = { presses: [], final: null, skipped: [] };
  for (const [position, action] of recording.actions.entries()) {
    const calls = crewCalls.filter(({ index }) => recording.exchanges[index]?.action === position);
    const kind = kindOf(action);
    const [first] = calls;
    // The app can recover only a job that it has ordered in this draft.
    const isSkipped = kind === 'upload' || (kind === 'recover' && !plan.presses.some((one) => one.kind === 'pictures'));
    const own = results.filter((result) => result.action === position);
    // An action's calls go on under no action where recording was paused and resumed.
    if (!kind) plan.presses.at(-1)?.calls.push(...calls);
    else if (isSkipped) plan.skipped.push(kind);
    else if (first) {
      const earlier = results.findLast((one) => (one.action ?? position) < position && one.at <= (action.at ?? one.at));
      const stored = plan.final?.knowsPictures === false || !earlier ? plan.final : known(earlier.pageState);
      const chats =
        kind === 'write'
          ? { before: null, after: null }
          : chatsOf(run, calls, stored, known(own.findLast(({ byHand }) => !byHand)?.pageState));
      plan.presses.push({ kind, calls, fields: fieldsOf(kind, action, first, recording.topic), ...chats });
      plan.final = chats.after ?? plan.final;
    }
    plan.final = known(own.at(-1)?.pageState) ?? plan.final;
  }
  return { ...plan, final: known(recording.pageState) ?? plan.final };
}

export const planOf = memoize(makePlan);

const endsJob = ({ endpoint, exchange, reply }: Call) =>
  endpoint === 'job-file' || (endpoint === 'job-poll' && (reply.error || /"succeeded"/.test(String(exchange.res))));

/** Whether the press ended while its picture job was still running. */
export function leftJobRunning({ pictures }: AppRun, { kind, calls }: Press): boolean {
  const order = calls.find(
    ({ endpoint, reply, exchange }) => endpoint === 'job-order' && !reply.error && exchange.status,
  );
  const isSupplied = pictures.batches.some((batch) => batch.order?.call === order && batch.source === 'supplied');
  return kind !== 'recover' && order !== undefined && !isSupplied && !calls.some(endsJob);
}

export const wasCutShort = (run: AppRun, press: Press): boolean =>
  !press.calls.every(hasOutcome) || leftJobRunning(run, press);
