import {
  emptyReply,
  type ModelReply,
  type ModelRequest,
  newMessage,
  newUsage,
  type Provider,
  type ProviderError,
  type Tool,
  type Usage,
  type Writer,
} from '../../model/provider.ts';
import { asDisplay, asNumber, asObject, asObjects, asString, isObject, type JsonObject } from '../../util/json.ts';
import { memoize } from '../../util/memoize.ts';
import { assistantMessage } from '../reading/assistant-message.ts';
import { errorIn, plainError } from '../reading/errors.ts';
import { isSystemRole, itemsAt, plainTool, textsAt, withSystemMessage, withValue } from '../writing/json-edits.ts';
import { readMessages, readOutput } from './items.ts';
import { assembleResponse, isLastEvent } from './stream.ts';
import { inlineReply, writeReply } from './written-reply.ts';

const APP_TOOLS = new Set(['function', 'custom', 'computer', 'local_shell', 'apply_patch']);

/** A built-in tool gets the name that its calls have. */
const readTools = memoize((tool: JsonObject): Tool[] => {
  if (tool.type === 'namespace') return asObjects(tool.tools).flatMap(readTools);
  const type = asString(tool.type).replace(/(_use)?_preview.*|_\d.*/, '') || 'function';
  const appRuns =
    type === 'shell'
      ? !asString(asObject(tool.environment).type).startsWith('container')
      : APP_TOOLS.has(type) || tool.execution === 'client';
  return [
    {
      name: asString(tool.name ?? tool.server_label) || type,
      description: asString(tool.description ?? tool.server_description),
      parameters: tool.parameters ?? undefined,
      ...(!appRuns && { providerRun: true }),
    },
  ];
});

const toolKey = memoize<Tool, string>(asDisplay);

/** Tools can also be added in mid-conversation, or found by a search. */
function toolsIn(body: JsonObject, items: JsonObject[]): Tool[] {
  const adding = items.filter(({ type }) => type === 'additional_tools' || type === 'tool_search_output');
  const tools = [body, ...adding].flatMap(({ tools }) => asObjects(tools)).flatMap(readTools);
  return [...new Map(tools.map((tool) => [toolKey(tool), tool])).values()];
}

function readRequest(body: JsonObject): ModelRequest {
  const items = typeof body.input === 'string' ? [{ role: 'user', content: body.input }] : asObjects(body.input);
  const instructions = asString(body.instructions);
  const messages = [...(instructions ? [newMessage('system', instructions)] : []), ...readMessages(items)];
  const [first] = messages;
  const format = asObject(asObject(body.text).format);
  const previousReplyId = asString(body.previous_response_id);
  const conversationId = asString(body.conversation) || asString(asObject(body.conversation).id);
  const storedPromptId = asString(asObject(body.prompt).id);
  return {
    model: asString(body.model),
    // A later developer message steers one turn, and is not the prompt.
    system: first?.role === 'system' || first?.role === 'developer' ? first.text : '',
    messages,
    tools: toolsIn(body, items),
    toolChoice: body.tool_choice,
    ...(previousReplyId && { previousReplyId }),
    ...(conversationId && { conversationId }),
    ...(storedPromptId && { storedPromptId }),
    ...((format.type === 'json_schema' || format.type === 'json_object') && { wantsJson: { schema: format.schema } }),
  };
}

function readUsage(usage: JsonObject): Usage {
  const input = asNumber(usage.input_tokens);
  const { cached_tokens: cached, cache_write_tokens: cacheWritten } = asObject(usage.input_tokens_details);
  return newUsage({
    input,
    // Some hosts count reasoning in the total alone.
    output: Math.max(asNumber(usage.output_tokens), asNumber(usage.total_tokens) - input),
    cached: asNumber(cached),
    cacheWritten: asNumber(cacheWritten),
    reasoning: asNumber(asObject(usage.output_tokens_details).reasoning_tokens),
  });
}

function errorOf(response: JsonObject, chunks: JsonObject[]): ProviderError | null {
  const event = chunks.find(({ type }) => type === 'error');
  return (
    errorIn(response) ??
    (event && errorIn({ error: event.error ?? event })) ??
    (response.status === 'failed' ? plainError('Response failed') : null)
  );
}

const isWhole = (chunk: JsonObject): boolean =>
  chunk.object === 'response' || asObjects(chunk.output).some(({ type }) => typeof type === 'string');

function readReply(chunks: JsonObject[]): ModelReply {
  const response = chunks.find(isWhole) ?? assembleResponse(chunks);
  const { id, status, usage } = response;
  const items = asObjects(response.output);
  const pending =
    status === 'queued' || status === 'in_progress' || items.some(({ type }) => type === 'mcp_approval_request');
  return {
    ...emptyReply(),
    ...readOutput(items),
    ...(typeof id === 'string' && { id }),
    model: asString(response.model),
    parts: new Map(items.map((item) => [asString(item.id), assistantMessage(readOutput([item]))])),
    finishReason: asString(asObject(response.incomplete_details).reason) || asString(status),
    usage: isObject(usage) ? readUsage(usage) : null,
    ...(pending && { pending }),
    error: errorOf(response, chunks),
  };
}

const promptIsInInput = ({ instructions, input }: JsonObject) =>
  !instructions && isSystemRole(asObjects(input)[0]?.role);

const writer: Writer = {
  writeReply,
  inlineReply,
  endpoint: /\/responses$/,
  version: '/v1',
  contentKeys: ['instructions', 'input'],
  fresh: (model, system, input) => ({
    url: '/responses',
    body: { model, ...(system && { instructions: system }), input },
  }),
  withSystem: (body, text) =>
    promptIsInInput(body)
      ? withSystemMessage(body, 'input', 0, text)
      : withValue(body, ['instructions'], text || undefined),
  texts: (body) =>
    typeof body.input === 'string'
      ? textsAt(body, 'user', ['input'])
      : itemsAt(body, ['input'])
          .slice(promptIsInInput(body) ? 1 : 0)
          .flatMap(([{ role }, at]) =>
            role ? textsAt(body, asString(role), [...at, 'content']) : textsAt(body, 'tool', [...at, 'output']),
          ),
  isOwnTool: (tool) => typeof tool.type === 'string' && !(tool.function || tool.custom || tool.input_schema),
  // This API is strict unless told not to be, and the others are not.
  writeTools: (tools) => tools.map((tool) => ({ type: 'function', ...plainTool(tool), strict: false })),
};

export const openAiResponses: Provider = {
  api: 'openai-responses',
  path: /\/responses$/,
  // A form's answers are posted to the same path.
  isRequest: (body) => typeof body.model === 'string' || isObject(body.prompt),
  readRequest,
  isReply: (chunk) => isWhole(chunk) || asString(chunk.type).startsWith('response.'),
  readReply,
  isFinished: (chunks) => chunks.some((chunk) => isLastEvent(chunk) || isWhole(chunk)),
  headers: { authorization: 'Bearer $API_KEY' },
  writer,
};
