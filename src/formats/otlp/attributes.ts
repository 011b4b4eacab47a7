import { type Finding, messageOf } from '../../analysis/findings/index.ts';
import type { Call } from '../../model/call.ts';
import type { ToolCall, Usage } from '../../model/provider.ts';
import type { Judgement } from '../../model/run.ts';
import { modelOf } from '../../providers/calls.ts';
import { hostOf, pathOf } from '../../util/urls.ts';
import { inputMessages, outputMessages } from './messages.ts';
import { settingAttributes } from './settings.ts';

export type Attributes = Record<string, string | number | boolean | string[] | undefined>;

export interface TraceEvent {
  name: string;
  attributes: Attributes;
}

const PROVIDERS: [name: string, host: RegExp][] = [
  ['openai', /(^|\.)api\.openai\.com$/],
  ['anthropic', /^api\.anthropic\.com$/],
  ['gcp.gemini', /^generativelanguage\.googleapis\.com$/],
  ['gcp.vertex_ai', /(^|-)aiplatform\.([\w.]+\.)?googleapis\.com$/],
  ['azure.ai.openai', /\.(openai|cognitiveservices)\.azure\.(com|us|cn)$/],
  ['azure.ai.inference', /\.(services|models|inference)\.ai\.azure\.com$/],
  ['aws.bedrock', /^bedrock[\w.-]*\.(amazonaws\.com|api\.aws)$/],
  ['cohere', /^api\.cohere\.(com|ai)$/],
  ['deepseek', /^api\.deepseek\.com$/],
  ['groq', /^api\.groq\.com$/],
  ['ibm.watsonx.ai', /\.ml\.cloud\.ibm\.com$/],
  ['mistral_ai', /\.mistral\.ai$/],
  ['perplexity', /^api\.perplexity\.ai$/],
  ['x_ai', /(^|\.)api\.x\.ai$/],
];

export function providerOf({ exchange, api }: Call): string {
  const [host, upstream] = [hostOf(exchange.url), exchange.resHeaders['x-lcm-upstream']?.split(':', 1)[0]];
  const known = PROVIDERS.find(([, pattern]) => pattern.test(host))?.[0];
  return upstream || known || (api === 'ollama' ? 'ollama' : host) || 'unknown';
}

export function operationOf({ endpoint, notRead, exchange }: Call): string {
  const path = pathOf(exchange.url);
  if (endpoint === 'embeddings' || (notRead && /[/:]\w*embed\w*$/i.test(path))) return 'embeddings';
  if (notRead && /(?<!\/chat)\/completions$/.test(path)) return 'text_completion';
  return endpoint === 'chat' ? 'chat' : 'generate_content';
}

const usageAttributes = ({ input, output, cached, cacheWritten, reasoning }: Usage): Attributes => ({
  'gen_ai.usage.input_tokens': input,
  'gen_ai.usage.output_tokens': output,
  'gen_ai.usage.cache_read.input_tokens': cached || undefined,
  'gen_ai.usage.cache_creation.input_tokens': cacheWritten || undefined,
  'gen_ai.usage.reasoning.output_tokens': reasoning || undefined,
  // Phoenix reads reasoning tokens only by OpenInference's name.
  'llm.token_count.completion_details.reasoning': reasoning || undefined,
});

function portOf(url: string): number | undefined {
  if (!URL.canParse(url)) return undefined;
  const { port, protocol } = new URL(url);
  return Number(port) || (protocol === 'https:' ? 443 : 80);
}

export function callAttributes(call: Call, isPicture: boolean): Attributes {
  const { request, reply, exchange, index, notRead } = call;
  const hasNoMessages = notRead || call.endpoint === 'embeddings';
  const [input, output] = hasNoMessages
    ? []
    : [inputMessages(request.messages), outputMessages(reply)].map((messages) => JSON.stringify(messages));
  const reasons = [reply, ...reply.otherChoices].map(({ finishReason }) => finishReason).filter(Boolean);
  const outputType = isPicture ? 'image' : request.wantsJson ? 'json' : 'text';
  return {
    'gen_ai.operation.name': operationOf(call),
    'gen_ai.provider.name': providerOf(call),
    'gen_ai.conversation.id': request.conversationId,
    'gen_ai.request.model': modelOf(call) || undefined,
    ...settingAttributes(call),
    'gen_ai.response.id': reply.id,
    'gen_ai.response.model': reply.model || undefined,
    'gen_ai.response.finish_reasons': reasons.length > 0 ? reasons : undefined,
    'gen_ai.output.type': hasNoMessages ? undefined : outputType,
    ...(reply.usage && usageAttributes(reply.usage)),
    'gen_ai.input.messages': input,
    'gen_ai.output.messages': output,
    'gen_ai.tool.definitions':
      request.tools.length > 0
        ? JSON.stringify(
            request.tools.map(({ providerRun, ...tool }) => ({ type: providerRun ? tool.name : 'function', ...tool })),
          )
        : undefined,
    'openinference.span.kind': operationOf(call) === 'embeddings' ? 'EMBEDDING' : 'LLM',
    'input.value': input,
    'input.mime_type': input && 'application/json',
    'output.value': output,
    'output.mime_type': output && 'application/json',
    'server.address': hostOf(exchange.url),
    'server.port': portOf(exchange.url),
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
