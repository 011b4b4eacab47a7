// Gemini's Interactions API. A conversation is a list of steps. Its first version had turns and `outputs` instead.
import {
  type Attachment,
  type Choice,
  emptyChoice,
  emptyReply,
  type Message,
  type ModelReply,
  type ModelRequest,
  newMessage,
  newUsage,
  type Provider,
  type Tool,
  type Usage,
  type Writer,
} from '../model/provider.ts';
import {
  asDisplay,
  asNumber,
  asObject,
  asObjects,
  asString,
  isObject,
  type JsonObject,
  parseJson,
} from '../util/json.ts';
import { memoize, memoizeByItems } from '../util/memoize.ts';
import { assistantMessage } from './reading/assistant-message.ts';
import { attachmentAt, kindOfMedia } from './reading/attachments.ts';
import { errorIn, plainError } from './reading/errors.ts';
import { itemsAt, plainTool, textsAt, withValue } from './writing/json-edits.ts';

const itemsOf = (content: unknown): JsonObject[] =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : asObjects([content].flat());

/** The contents and tool steps within some steps or turns. */
const blocksOf = (steps: JsonObject[]): JsonObject[] =>
  steps.flatMap((step) => (step.content ? itemsOf(step.content) : [step]));

const textsIn = (blocks: JsonObject[]) => blocks.map(({ text }) => asString(text)).filter(Boolean);

const attachmentsIn = (blocks: JsonObject[]): Attachment[] =>
  blocks
    .filter(({ type }) => /^(image|audio|video|document)$/.test(asString(type)))
    .map(({ type, uri, mime_type, data }) =>
      attachmentAt(kindOfMedia(`${type}/`), asString(uri), { mediaType: asString(mime_type), data: asString(data) }),
    );

const resultText = ({ result }: JsonObject): string =>
  (Array.isArray(result) && textsIn(asObjects(result)).join('\n')) || asDisplay(result);

function readOutput(steps: JsonObject[]): Choice {
  const blocks = blocksOf(steps);
  const choice = { ...emptyChoice(), text: textsIn(blocks).join(''), attachments: attachmentsIn(blocks) };
  for (const block of blocks) {
    const type = asString(block.type);
    const call = { id: asString(block.id), name: asString(block.name), arguments: asDisplay(block.arguments ?? {}) };
    if (type === 'thought') {
      const summary = textsIn(itemsOf(block.summary)).join('');
      choice.reasoning += summary;
      if (!summary) choice.reasoningHidden = true;
    } else if (type === 'function_call') choice.toolCalls.push(call);
    else if (type.endsWith('_call'))
      choice.providerToolCalls.push({ ...call, name: call.name || type.replace(/_call$/, ''), result: '' });
    else if (type.endsWith('_result')) {
      const answered = choice.providerToolCalls.findLast(({ id }) => id === block.call_id);
      if (answered) answered.result = resultText(block);
    }
  }
  return choice;
}

const isFromModel = ({ type, role }: JsonObject) =>
  role === 'model' || (type !== 'function_result' && /^(model_output|thought)$|_(call|result)$/.test(asString(type)));

const isBareContent = (step: JsonObject) => !step.content && !isFromModel(step) && step.type !== 'function_result';

const readSteps = memoizeByItems((steps: JsonObject[]): Message[] => {
  if (steps.some(isFromModel)) return [assistantMessage(readOutput(steps))];
  const blocks = blocksOf(steps);
  const results = blocks
    .filter(({ type }) => type === 'function_result')
    .map(
      (block): Message => ({
        ...newMessage('tool', resultText(block)),
        toolCallId: asString(block.call_id),
        ...(typeof block.name === 'string' && { toolName: block.name }),
        ...(block.is_error === true && { isError: true }),
      }),
    );
  const attachments = attachmentsIn(blocks);
  const said = { ...newMessage('user', textsIn(blocks).join('\n')), ...(attachments.length > 0 && { attachments }) };
  return results.length > 0 && results.length === blocks.length ? results : [...results, said];
});

/** The model's steps in a row are one message, and so are bare contents. */
function readInput(input: unknown): Message[] {
  const groups: JsonObject[][] = [];
  for (const step of itemsOf(input)) {
    const [group = []] = groups.slice(-1);
    const joins = [isFromModel, isBareContent].some((is) => group[0] && is(group[0]) && is(step));
    if (joins) group.push(step);
    else groups.push([step]);
  }
  return groups.flatMap(readSteps);
}

const readTool = memoize(
  ({ type, name, description, parameters }: JsonObject): Tool => ({
    name: asString(name ?? type),
    description: asString(description),
    parameters,
    ...(type !== 'function' && type !== 'computer_use' && { providerRun: true }),
  }),
);

function readRequest(body: JsonObject): ModelRequest {
  const { previous_interaction_id: previous, response_format: format } = body;
  const system = asString(body.system_instruction);
  const json = itemsOf(format).find(({ mime_type }) => mime_type === 'application/json');
  return {
    model: asString(body.model ?? body.agent),
    system,
    messages: [...(system ? [newMessage('system', system)] : []), ...readInput(body.input)],
    tools: asObjects(body.tools).map(readTool),
    toolChoice: asObject(body.generation_config).tool_choice,
    ...(typeof previous === 'string' && { previousReplyId: previous }),
    ...((json || body.response_mime_type === 'application/json') && {
      wantsJson: { schema: json ? json.schema : format },
    }),
  };
}

function readUsage(usage: JsonObject): Usage {
  const reasoning = asNumber(usage.total_thought_tokens ?? usage.total_reasoning_tokens);
  return newUsage({
    input: asNumber(usage.total_input_tokens) + asNumber(usage.total_tool_use_tokens),
    output: asNumber(usage.total_output_tokens) + reasoning,
    cached: asNumber(usage.total_cached_tokens),
    reasoning,
  });
}

function withDelta(step: JsonObject, delta: JsonObject): JsonObject {
  const type = asString(delta.type);
  if (type === 'arguments_delta') return { ...step, arguments: asString(step.arguments) + asString(delta.arguments) };
  if (type === 'thought_summary') return { ...step, summary: [...itemsOf(step.summary), delta.content] };
  if (/_(call|result)$/.test(type)) return { ...step, ...delta };
  if (step.type === 'thought') return step;
  // The step is this stream's own copy, and a long text has thousands of pieces.
  if (Array.isArray(step.content)) step.content.push(delta);
  return Array.isArray(step.content) ? step : { ...step, content: [delta] };
}

/** The plain reply that a stream's events add up to. */
function assemble(chunks: JsonObject[]): JsonObject {
  let interaction: JsonObject = {};
  const steps = new Map<unknown, JsonObject>();
  for (const { index, step, content, delta, status, interaction: told } of chunks) {
    if (isObject(delta)) steps.set(index, withDelta(steps.get(index) ?? {}, delta));
    else if (step || content) steps.set(index, structuredClone(asObject(step ?? content)));
    else interaction = { ...interaction, ...(status ? { status } : {}), ...asObject(told) };
  }
  const parsed = (step: JsonObject) =>
    typeof step.arguments === 'string'
      ? { ...step, arguments: parseJson(step.arguments || '{}') ?? step.arguments }
      : step;
  return steps.size > 0 ? { ...interaction, steps: [...steps.values()].map(parsed) } : interaction;
}

const isWhole = ({ event_type, status }: JsonObject) => !event_type && typeof status === 'string';

function readReply(chunks: JsonObject[]): ModelReply {
  const whole = chunks.find(isWhole);
  const { id, model, status, steps, outputs, usage, errors } = whole ?? assemble(chunks);
  const all = asObjects(steps ?? outputs);
  // An interaction that is fetched later also lists its input.
  const own = all.slice(all.findLastIndex(({ type }) => type === 'user_input' || type === 'function_result') + 1);
  const isUnfinished = /^(queued|in_progress|requires_continuation)$/.test(asString(status));
  const error = asObjects(errors)[0] ?? own.find((step) => step.error)?.error;
  return {
    ...emptyReply(),
    ...readOutput(own),
    ...(typeof id === 'string' && { id }),
    model: asString(model),
    finishReason: isUnfinished ? '' : asString(status),
    usage: isObject(usage) ? readUsage(usage) : null,
    ...(isUnfinished && (whole || status === 'requires_continuation') && { pending: true }),
    ...(status === 'failed' && { error: errorIn({ error }) ?? plainError('The interaction failed.') }),
  };
}

const writer: Writer = {
  endpoint: /\/interactions$/,
  version: '/v1beta',
  contentKeys: ['system_instruction', 'input'],
  fresh: (model, system, input) => ({
    url: '/interactions',
    body: { model, ...(system && { system_instruction: system }), input, store: false },
  }),
  withSystem: (body, text) => withValue(body, ['system_instruction'], text || undefined),
  texts: (body) =>
    typeof body.input === 'string'
      ? textsAt(body, 'user', ['input'])
      : itemsAt(body, ['input']).flatMap(([step, at]) => {
          if (step.type !== 'function_result')
            return textsAt(body, isFromModel(step) ? 'assistant' : 'user', step.content ? [...at, 'content'] : at);
          return isObject(step.result)
            ? { role: 'tool', path: [...at, 'result'] }
            : textsAt(body, 'tool', [...at, 'result']);
        }),
  writeMessage: (role, text) => ({
    type: role === 'user' ? 'user_input' : 'model_output',
    content: [{ type: 'text', text }],
  }),
  isOwnTool: (tool) =>
    typeof tool.type === 'string' && !('function' in tool || 'input_schema' in tool || 'inputSchema' in tool),
  writeTools: (tools) => tools.map((tool) => ({ type: 'function', ...plainTool(tool) })),
};

export const geminiInteractions: Provider = {
  api: 'gemini-interactions',
  path: /\/interactions$/,
  isRequest: (body) => typeof (body.model ?? body.agent) === 'string',
  readRequest,
  isReply: (chunk) =>
    /^(interaction|step|content)\./.test(asString(chunk.event_type)) ||
    (isWhole(chunk) && ['id', 'steps', 'outputs'].some((key) => key in chunk)),
  readReply,
  isFinished: (chunks) => chunks.some(({ event_type }) => /^interaction\.complete/.test(asString(event_type))),
  headers: { 'x-goog-api-key': '$API_KEY' },
  writer,
};
