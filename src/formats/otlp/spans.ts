import { judgementsOf } from '../../analysis/checks/judges.ts';
import { findingsOf } from '../../analysis/findings/index.ts';
import { handoffsOf } from '../../analysis/handoffs/index.ts';
import { type TimelineBar, timelineOf } from '../../analysis/overview/timeline.ts';
import { failureOf } from '../../analysis/text/tool-errors.ts';
import type { Call } from '../../model/call.ts';
import { GENERAL_APP } from '../../model/general-app.ts';
import { startedAt } from '../../model/recording-id.ts';
import { jobsOf, messagesOf, type Role, type Run, turnOf } from '../../model/run.ts';
import { modelOf } from '../../providers/calls.ts';
import { digest } from '../../util/digest.ts';
import { unique } from '../../util/json.ts';
import { hostOf } from '../../util/urls.ts';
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
  /** The calls whose text this one was handed. */
  links: { spanId: string; attributes: Attributes }[];
  error: string | null;
}

export interface OtlpTrace {
  id: string;
  service: string;
  spans: TraceSpan[];
}

/** Ids come from the run's own, so a run that is sent twice is one trace. */
const spanId = ({ recording }: Run, ...place: (string | number)[]) => digest([recording.id, ...place], 16);

const PLAIN = { isRemoteCall: false, events: [], links: [], error: null };

const covering = (spans: TraceSpan[], otherwise: number) => ({
  start: spans.reduce((first, { start }) => Math.min(first, start), spans[0]?.start ?? otherwise),
  end: spans.reduce((last, { end }) => Math.max(last, end), spans[0]?.end ?? otherwise),
});

/** One link for each pair of calls, with the extents of all that went between them. */
function linksByCall(run: Run): Map<Call, TraceSpan['links']> {
  const sources = new Map<Call, Map<Call, Set<string>>>();
  for (const { from, to, extent } of handoffsOf(run)) {
    const extents = sources.get(to) ?? new Map<Call, Set<string>>();
    sources.set(to, extents.set(from, (extents.get(from) ?? new Set<string>()).add(extent)));
  }
  const link = ([{ index }, extents]: [Call, Set<string>]) => ({
    spanId: spanId(run, 'call', index),
    attributes: { 'crew_recorder.call.index': index, 'crew_recorder.handoff.extents': [...extents] },
  });
  return new Map([...sources].map(([to, extents]) => [to, [...extents].map(link)]));
}

/** What every span needs, looked up once for the run. */
const factsOf = (run: Run, base: number) => ({
  base,
  orders: new Map(jobsOf(run).map(({ calls }) => [calls[0], calls])),
  verdicts: new Map(judgementsOf(run).map(({ call, verdict }) => [call, verdict])),
  links: linksByCall(run),
});
type Facts = ReturnType<typeof factsOf>;

function callSpans(run: Run, role: Role, { call, start: offset, ms }: TimelineBar, facts: Facts): TraceSpan[] {
  const parentId = spanId(run, 'role', role.id);
  const start = call.exchange.at ?? facts.base + offset;
  const end = start + ms;
  const order = facts.orders.get(call);
  const failed = (order ?? [call]).findLast(({ reply }) => reply.error);
  const error = failed?.reply.error;
  const verdict = facts.verdicts.get(call);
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
      'crew_recorder.verdict.total': verdict?.total ?? undefined,
      'crew_recorder.verdict.pass': verdict?.pass,
    },
    events: verdict ? scoreEvents(verdict) : [],
    links: facts.links.get(call) ?? [],
    error: error?.message ?? null,
  };
  // The page runs a tool between two requests, and no time is recorded for it.
  const toolSpans = (turnOf(run, call)?.tools ?? []).map((tool, position): TraceSpan => {
    const failure = failureOf(tool);
    return {
      ...PLAIN,
      id: spanId(run, 'tool', call.index, position),
      parentId,
      name: `execute_tool ${tool.name}`,
      start: end,
      end,
      attributes: {
        ...toolAttributes(tool, tool.result),
        'gen_ai.tool.description': call.request.tools.find(({ name }) => name === tool.name)?.description || undefined,
        'error.type': failure === null ? undefined : 'tool_error',
      },
      error: failure,
    };
  });
  return [callSpan, ...toolSpans];
}

function roleSpans(run: Run, role: Role, timeline: TimelineBar[], facts: Facts): TraceSpan[] {
  const [first] = role.calls;
  if (!first) return [];
  const children = timeline.flatMap((span) => callSpans(run, role, span, facts));
  const name = (run.app.roles ?? []).some(({ id }) => id === role.id) ? role.id : role.name.en;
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
      ...covering(children, facts.base),
      id: spanId(run, 'role', role.id),
      parentId: spanId(run),
      name: `invoke_agent ${name}`,
      attributes,
    },
    ...children,
  ];
}

/** `undatedAt` places a recording that has no time in it at all. */
export function traceOf(run: Run, undatedAt: number): OtlpTrace {
  const { id, topic, page, outputText } = run.recording;
  const base = startedAt(run.recording) ?? undatedAt;
  const [timeline, findings] = [timelineOf(run), findingsOf(run)];
  const service = run.app !== GENERAL_APP ? run.app.id : hostOf(page ?? '') || 'pipeline';
  const byRole = new Map(run.roles.map(({ id }): [string, TimelineBar[]] => [id, []]));
  for (const span of timeline) byRole.get(span.role)?.push(span);
  const facts = factsOf(run, base);
  const spans = run.roles.flatMap((role) => roleSpans(run, role, byRole.get(role.id) ?? [], facts));
  const attributes = {
    'gen_ai.operation.name': 'invoke_workflow',
    'gen_ai.workflow.name': service,
    'openinference.span.kind': 'CHAIN',
    'input.value': topic,
    'output.value': outputText,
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
