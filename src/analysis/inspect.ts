import type { CallCost } from '../model/prices.ts';
import type { Api, Tokens } from '../model/provider.ts';
import type { CallSite } from '../model/recording.ts';
import type { Run } from '../model/run.ts';
import { messagesOf, roleOfCall, turnOf, type Unfinished, unfinishedOf } from '../model/run.ts';
import type { Severity } from '../model/severity.ts';
import { modelOf, tokensOf } from '../providers/calls.ts';
import { judgementsOf } from './checks/judges.ts';
import type { Cost } from './cost/cost.ts';
import { costOfFinding } from './cost/finding-cost.ts';
import { type InspectedCost, inspectCost } from './cost/inspect-cost.ts';
import { type Finding, findingsOf, hintsOf, messageOf } from './findings/index.ts';
import { lastWorkOf } from './findings/last-work.ts';
import { type Handoff, handoffPairs } from './handoffs/index.ts';
import { type InspectedTokenUse, inspectTokenUse } from './tokens/usage.ts';

/** A call to a model that we can read. */
export interface InspectedCall {
  index: number;
  api: Api;
  model: string;
  /** A key of `roles`. */
  role: string;
  /** As the viewer shows it in English. */
  roleName: string;
  thread: number;
  /** The line of the user's own code that made the call. Null where that is not known. */
  source: CallSite | null;
  /** Null where the reply states no usage. */
  tokens: Tokens | null;
  cost?: CallCost;
  toolCalls: { name: string; arguments: string; result: string | null }[];
}

export interface InspectedFinding {
  rule: string;
  severity: Severity;
  message: string;
  call: number | null;
  calls: number[];
  /** The names of the roles that it is about. */
  roles: string[];
  evidence: string[];
  advice: string;
  /** The rule of the finding that explains this one. */
  causedBy: string | null;
  /** Of the calls whose tokens the message counts. Null where it counts none, or they bought nothing. */
  cost?: (Cost & { calls: number[]; wasted: boolean }) | null;
}

/** What `crew-recorder inspect --json` prints. */
export interface Inspection {
  topic: string;
  profile: string;
  roles: Record<string, number>;
  verdicts: ({ total: number | null; pass: boolean } | null)[];
  /** Only where the run's product is a chat. An app can add keys of its own. */
  messages?: number;
  tokens: Tokens;
  tokenUse: InspectedTokenUse;
  /** Like each call's and finding's, it is absent unless the run was given prices. */
  cost?: InspectedCost;
  calls: InspectedCall[];
  /** The model calls in an API that we cannot read. */
  notRead: number[];
  /** The call that wrote a text, and the first call of each other thread that got it, or the two ends of a transfer. */
  handoffs: { from: number; to: number; kind: Handoff['kind'] }[];
  /** The call that holds what the run made. Null where none does, as when an app builds its result over many calls. */
  output: number | null;
  findings: InspectedFinding[];
  /** What the wording suggests, and the traffic does not prove. */
  hints: InspectedFinding[];
  /** Absent where all that was begun was finished. */
  unfinished?: (Pick<Unfinished, 'work' | 'cause'> & { message: string; call: number })[];
}

const inspectCalls = (run: Run): InspectedCall[] =>
  run.calls.flatMap((call) => {
    const [{ index, api, reply }, turn, role] = [call, turnOf(run, call), roleOfCall(run, call)];
    if (!api || !turn || !role) return [];
    return {
      index,
      api,
      model: modelOf(call),
      role: role.id,
      roleName: role.name.en,
      thread: turn.thread,
      source: call.exchange.stack?.[0] ?? null,
      tokens: reply.usage && { input: reply.usage.input, output: reply.usage.output },
      ...(run.prices && { cost: run.prices.ofCall(call) }),
      toolCalls: turn.tools.map(({ name, arguments: written, result }) => ({ name, arguments: written, result })),
    };
  });

function inspectFindingCost(finding: Finding, { prices }: Run) {
  const [cost, { calls = [], isWaste = false } = {}] = [costOfFinding(finding, prices), finding.spent];
  return cost && { ...cost, calls: calls.map(({ index }) => index), wasted: isWaste };
}

function inspectFinding(finding: Finding, run: Run): InspectedFinding {
  const calls = finding.calls.map(({ index }) => index);
  return {
    rule: finding.rule,
    severity: finding.severity,
    message: messageOf(finding),
    call: calls[0] ?? null,
    calls,
    roles: finding.roles.map(({ name }) => name.en),
    evidence: finding.evidence,
    advice: finding.advice.en,
    causedBy: finding.causedBy?.rule ?? null,
    ...(run.prices && { cost: inspectFindingCost(finding, run) }),
  };
}

export function inspect(run: Run): Inspection {
  const unfinished = unfinishedOf(run).map(({ work, cause, text, call }) => ({
    work,
    cause,
    message: text.en,
    call: call.index,
  }));
  const messages = messagesOf(run);
  return {
    topic: run.recording.topic,
    profile: run.app.id,
    roles: Object.fromEntries(run.roles.map(({ id, calls }) => [id, calls.length])),
    verdicts: judgementsOf(run).map(({ verdict }) => verdict && { total: verdict.total, pass: verdict.pass }),
    ...(messages !== null && { messages }),
    tokens: tokensOf(run.calls),
    tokenUse: inspectTokenUse(run),
    ...(run.prices && { cost: inspectCost(run, run.prices) }),
    calls: inspectCalls(run),
    notRead: run.calls.filter(({ notRead }) => notRead).map(({ index }) => index),
    handoffs: handoffPairs(run),
    output: run.app.resultOf ? null : (lastWorkOf(run)?.call.index ?? null),
    findings: findingsOf(run).map((finding) => inspectFinding(finding, run)),
    hints: hintsOf(run).map((hint) => inspectFinding(hint, run)),
    ...(unfinished.length > 0 && { unfinished }),
    ...run.app.inspect?.(run),
  };
}
