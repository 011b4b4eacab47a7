import { modelOf } from '../../core/calls.ts';
import { digest } from '../../core/digest.ts';
import { hostOf } from '../../core/endpoints.ts';
import { unique } from '../../core/json.ts';
import { startedAt } from '../../core/recording/identity.ts';
import { toolResults } from '../../line-chat-maker/executor.ts';
import { findingsOf } from '../../line-chat-maker/findings.ts';
import { callsOfOrder } from '../../line-chat-maker/pictures.ts';
import { isCrewRole } from '../../line-chat-maker/roles.ts';
import { ordersOf, type Role, type Run } from '../../line-chat-maker/run.ts';
import { type Span, timelineOf } from '../../line-chat-maker/timeline.ts';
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
  const order = ordersOf(run.pictures)
    .map(callsOfOrder)
    .find(([first]) => first === call);
  const failed = (order ?? [call]).findLast(({ reply }) => reply.error);
  const error = failed?.reply.error;
  const verdict = run.reviews.find((review) => review.call === call)?.verdict;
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
  const results = toolResults(call, role.calls[role.calls.indexOf(call) + 1]);
  // The page runs a tool between two requests, and no time is recorded for it.
  const toolSpans = call.reply.toolCalls.map((tool, position): TraceSpan => {
    const attributes = toolAttributes(tool, results[position] ?? null);
    return {
      ...PLAIN,
      id: spanId(run, 'tool', call.index, position),
      parentId,
      name: `execute_tool ${tool.name}`,
      start: end,
      end,
      attributes,
    };
  });
  return [callSpan, ...toolSpans];
}

function roleSpans(run: Run, role: Role, timeline: Span[], base: number): TraceSpan[] {
  const [first] = role.calls;
  if (!first) return [];
  const children = timeline.filter((span) => span.role === role.id).flatMap((span) => callSpans(run, role, span, base));
  const name = isCrewRole(role.id) ? role.id : role.name.en;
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
  const service = run.fromApp ? 'line-chat-maker' : hostOf(page ?? '') || 'pipeline';
  const spans = run.roles.flatMap((role) => roleSpans(run, role, timeline, base));
  const attributes = {
    'gen_ai.operation.name': 'invoke_workflow',
    'gen_ai.workflow.name': service,
    'openinference.span.kind': 'CHAIN',
    'input.value': topic,
    'output.value': screenplay,
    'crew_recorder.messages': run.fromApp ? run.script.messages.length : undefined,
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
