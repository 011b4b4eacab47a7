import { type Finding, messageOf } from '../../analysis/findings.ts';
import type { Judgement } from '../../analysis/run.ts';
import { hostOf } from '../../core/urls.ts';
import { type Call, modelOf } from '../../providers/calls.ts';
import type { ToolCall } from '../../providers/types.ts';
import { inputMessages, outputMessages } from './messages.ts';

export type Attributes = Record<string, string | number | boolean | string[] | undefined>;

export interface TraceEvent {
  name: string;
  attributes: Attributes;
}

const PROVIDERS = new Map([
  ['api.openai.com', 'openai'],
  ['api.groq.com', 'groq'],
  ['generativelanguage.googleapis.com', 'gcp.gemini'],
  ['api.anthropic.com', 'anthropic'],
  ['api.mistral.ai', 'mistral_ai'],
  ['api.deepseek.com', 'deepseek'],
  ['api.x.ai', 'x_ai'],
]);

export function providerOf({ exchange }: Call): string {
  const upstream = exchange.resHeaders['x-lcm-upstream']?.split(':', 1)[0];
  return upstream || PROVIDERS.get(hostOf(exchange.url)) || hostOf(exchange.url) || 'unknown';
}

export const operationOf = ({ endpoint }: Call): string => (endpoint === 'chat' ? 'chat' : 'generate_content');

export function callAttributes(call: Call, isPicture: boolean): Attributes {
  const { request, reply, exchange, index } = call;
  const [input, output] = [JSON.stringify(inputMessages(request.messages)), JSON.stringify(outputMessages(reply))];
  const hasUsage = reply.tokens.input + reply.tokens.output > 0;
  return {
    'gen_ai.operation.name': operationOf(call),
    'gen_ai.provider.name': providerOf(call),
    'gen_ai.request.model': modelOf(call) || undefined,
    'gen_ai.response.model': reply.model || undefined,
    'gen_ai.response.finish_reasons': reply.finishReason ? [reply.finishReason] : undefined,
    'gen_ai.output.type': isPicture ? 'image' : 'text',
    'gen_ai.usage.input_tokens': hasUsage ? reply.tokens.input : undefined,
    'gen_ai.usage.output_tokens': hasUsage ? reply.tokens.output : undefined,
    'gen_ai.input.messages': input,
    'gen_ai.output.messages': output,
    'gen_ai.tool.definitions':
      request.tools.length > 0
        ? JSON.stringify(request.tools.map((tool) => ({ type: 'function', ...tool })))
        : undefined,
    'openinference.span.kind': 'LLM',
    'input.value': input,
    'input.mime_type': 'application/json',
    'output.value': output,
    'output.mime_type': 'application/json',
    'server.address': hostOf(exchange.url),
    'http.response.status_code': exchange.status ?? undefined,
    'crew_recorder.call.index': index,
    'crew_recorder.call.state': exchange.state,
  };
}

export const toolAttributes = ({ id, name, arguments: written }: ToolCall, result: string | null): Attributes => ({
  'gen_ai.operation.name': 'execute_tool',
  'gen_ai.tool.name': name,
  'gen_ai.tool.type': 'function',
  'gen_ai.tool.call.id': id || undefined,
  'gen_ai.tool.call.arguments': written,
  'gen_ai.tool.call.result': result ?? undefined,
  'openinference.span.kind': 'TOOL',
  'input.value': written,
  'output.value': result ?? undefined,
});

export function scoreEvents({ scores, total, pass, feedback }: NonNullable<Judgement['verdict']>): TraceEvent[] {
  const event = (name: string, value: number | null, more: Attributes = {}) => ({
    name: 'gen_ai.evaluation.result',
    attributes: { 'gen_ai.evaluation.name': name, 'gen_ai.evaluation.score.value': value ?? undefined, ...more },
  });
  const conclusion = {
    'gen_ai.evaluation.score.label': pass ? 'pass' : 'fail',
    'gen_ai.evaluation.explanation': feedback,
  };
  return [...Object.entries(scores).map(([name, value]) => event(name, value)), event('total', total, conclusion)];
}

export const findingEvent = (finding: Finding): TraceEvent => ({
  name: 'crew_recorder.finding',
  attributes: {
    'crew_recorder.finding.rule': finding.rule,
    'crew_recorder.finding.severity': finding.severity,
    'crew_recorder.finding.message': messageOf(finding),
    'crew_recorder.finding.advice': finding.advice.en,
    'crew_recorder.finding.caused_by': finding.causedBy?.rule,
    'crew_recorder.call.index': finding.calls[0]?.index,
  },
});
