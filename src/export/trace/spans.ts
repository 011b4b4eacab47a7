import { findingsOf } from '../../analysis/findings.ts';
import { GENERAL } from '../../analysis/profile.ts';
import { jobsOf, judgementsOf, messagesOf, type Role, type Run, turnOf } from '../../analysis/run.ts';
import { type Span, timelineOf } from '../../analysis/timeline.ts';
import { digest } from '../../core/digest.ts';
import { unique } from '../../core/json.ts';
import { startedAt } from '../../core/recording/identity.ts';
import { hostOf } from '../../core/urls.ts';
import { modelOf } from '../../providers/calls.ts';
import {
  type Attributes,
  callAttributes,
  findingEvent,
  operationOf,
  providerOf,
  scoreEvents,
  type TraceEvent,
  toolAttributes,
} from './attributes.ts';

export interface TraceSpan {
  id: string;
  parentId: string | null;
  name: string;
  isRemoteCall: boolean;
  /** Milliseconds since 1970. */
  start: number;
  end: number;
  attributes: Attributes;
  events: TraceEvent[];
  error: string | null;
}

export interface Trace {
  id: string;
  service: string;
  spans: TraceSpan[];
}

/** Ids come from the run's own, so a run that is sent twice is one trace. */
const spanId = ({ recording }: Run, ...place: (string | number)[]) => digest([recording.id, ...place], 16);

const PLAIN = { isRemoteCall: false, events: [], error: null };

const covering = (spans: TraceSpan[], otherwise: number) => ({
  start: spans.reduce((first, { start }) => Math.min(first, start), spans[0]?.start ?? otherwise),
  end: spans.reduce((last, { end }) => Math.max(last, end), spans[0]?.end ?? otherwise),
});

function callSpans(run: Run, role: Role, { call, start: offset, ms }: Span, base: number): TraceSpan[] {
  const parentId = spanId(run, 'role', role.id);
  const start = call.exchange.at ?? base + offset;
  const end = start + ms;
  const order = jobsOf(run)
    .map(({ calls }) => calls)
    .find(([first]) => first === call);
  const failed = (order ?? [call]).findLast(({ reply }) => reply.error);
  const error = failed?.reply.error;
  const verdict = judgementsOf(run).find((review) => review.call === call)?.verdict;
  const errorType = error && (error.code || String(failed.exchange.status ?? 'network'));
  const callSpan: TraceSpan = {
    id: spanId(run, 'call', call.index),
    parentId,
    name: `${operationOf(call)} ${modelOf(call)}`.trim(),
    isRemoteCall: true,
    start,
    end,
    // Not every backend shows events, so the verdict is an attribute as well.
    attributes: {
      ...callAttributes(call, order !== undefined),
      'error.type': errorType ?? undefined,
      'crew_recorder.verdict.total': verdict?.total,
      'crew_recorder.verdict.pass': verdict?.pass,
    },
    events: verdict ? scoreEvents(verdict) : [],
    error: error?.message ?? null,
  };
  // The page runs a tool between two requests, and no time is recorded for it.
  const toolSpans = (turnOf(run, call)?.tools ?? []).map((tool, position): TraceSpan => {
    return {
      ...PLAIN,
      id: spanId(run, 'tool', call.index, position),
      parentId,
      name: `execute_tool ${tool.name}`,
      start: end,
      end,
      attributes: toolAttributes(tool, tool.result),
    };
  });
  return [callSpan, ...toolSpans];
}

function roleSpans(run: Run, role: Role, timeline: Span[], base: number): TraceSpan[] {
  const [first] = role.calls;
  if (!first) return [];
  const children = timeline.flatMap((span) => callSpans(run, role, span, base));
  const name = run.profile.roles.some(({ id }) => id === role.id) ? role.id : role.name.en;
  // No token counts here: a backend that adds up its spans would count them twice.
  const attributes = {
    'gen_ai.operation.name': 'invoke_agent',
    'gen_ai.agent.name': name,
    'gen_ai.provider.name': providerOf(first),
    'openinference.span.kind': 'AGENT',
  };
  return [
    {
      ...PLAIN,
      ...covering(children, base),
      id: spanId(run, 'role', role.id),
      parentId: spanId(run),
      name: `invoke_agent ${name}`,
      attributes,
    },
    ...children,
  ];
}

/** `undatedAt` places a recording that has no time in it at all. */
export function traceOf(run: Run, undatedAt: number): Trace {
  const { id, topic, page, screenplay } = run.recording;
  const base = startedAt(run.recording) ?? undatedAt;
  const [timeline, findings] = [timelineOf(run), findingsOf(run)];
  const service = run.profile !== GENERAL ? run.profile.id : hostOf(page ?? '') || 'pipeline';
  const byRole = new Map(run.roles.map(({ id }): [string, Span[]] => [id, []]));
  for (const span of timeline) byRole.get(span.role)?.push(span);
  const spans = run.roles.flatMap((role) => roleSpans(run, role, byRole.get(role.id) ?? [], base));
  const attributes = {
    'gen_ai.operation.name': 'invoke_workflow',
    'gen_ai.workflow.name': service,
    'openinference.span.kind': 'CHAIN',
    'input.value': topic,
    'output.value': screenplay,
    'crew_recorder.messages': messagesOf(run) ?? undefined,
    'crew_recorder.findings': unique(findings.map(({ rule }) => rule)),
  };
  const root = {
    ...PLAIN,
    ...covering(spans, base),
    id: spanId(run),
    parentId: null,
    name: `invoke_workflow ${service}`,
    attributes,
    events: findings.map(findingEvent),
  };
  return {
    id: digest([id]),
    service,
    spans: [root, ...spans].map((span) => ({ ...span, attributes: { ...span.attributes, 'session.id': id } })),
  };
}
