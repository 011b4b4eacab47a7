// Cohere's first chat API, which Bedrock's Command R models speak too. Its tool calls have no ids.
import {
  emptyReply,
  type Message,
  type ModelReply,
  type ModelRequest,
  newMessage,
  type Provider,
  type Tool,
  type ToolCall,
} from '../../model/provider.ts';
import { asDisplay, asObject, asObjects, asString, type JsonObject } from '../../util/json.ts';
import { memoize } from '../../util/memoize.ts';
import { readCohereUsage, withDocuments } from './shared.ts';

const toolCallsIn = (calls: unknown): ToolCall[] =>
  asObjects(calls).map(({ name, parameters }) => ({
    id: '',
    name: asString(name),
    arguments: asDisplay(parameters ?? {}),
  }));

const readResult = memoize(
  ({ call, outputs }: JsonObject): Message => ({
    ...newMessage('tool', asDisplay(outputs)),
    toolName: asString(asObject(call).name),
  }),
);

const readTurn = memoize((turn: JsonObject): Message[] => {
  const role = asString(turn.role).toLowerCase().replace('chatbot', 'assistant');
  if (role === 'tool') return asObjects(turn.tool_results).map(readResult);
  return [{ ...newMessage(role, asString(turn.message)), toolCalls: toolCallsIn(turn.tool_calls) }];
});

/** Its parameters have Python's types, so only their names and descriptions go into the schema. */
const readTool = memoize(({ name, description, parameter_definitions: definitions }: JsonObject): Tool => {
  const parameters = Object.entries(asObject(definitions)).map(([key, value]) => [key, asObject(value)] as const);
  return {
    name: asString(name),
    description: asString(description),
    parameters: {
      type: 'object',
      properties: Object.fromEntries(parameters.map(([key, one]) => [key, { description: asString(one.description) }])),
      required: parameters.filter(([, { required }]) => required).map(([key]) => key),
    },
  };
});

function readRequest(body: JsonObject): ModelRequest {
  const given = (role: string, text: unknown) => (asString(text) ? [newMessage(role, asString(text))] : []);
  const messages = [
    ...given('system', body.preamble),
    ...asObjects(body.chat_history).flatMap(readTurn),
    ...given('user', body.message),
    ...asObjects(body.tool_results).map(readResult),
  ];
  const format = asObject(body.response_format);
  return {
    model: asString(body.model),
    system: messages.find(({ role }) => role === 'system')?.text ?? '',
    messages: withDocuments(messages, body.documents),
    tools: asObjects(body.tools).map(readTool),
    toolChoice: undefined,
    ...(typeof body.conversation_id === 'string' && { conversationId: body.conversation_id }),
    ...(format.type === 'json_object' && { wantsJson: { schema: format.schema } }),
  };
}

function readReply(chunks: JsonObject[]): ModelReply {
  // A stream's last event repeats the whole reply.
  const last = chunks.at(-1) ?? {};
  const whole = last.event_type ? asObject(last.response) : last;
  const streamed = chunks
    .filter(({ event_type }) => event_type === 'text-generation')
    .map(({ text }) => asString(text));
  return {
    ...emptyReply(),
    text: asString(whole.text) || streamed.join(''),
    toolCalls: toolCallsIn(whole.tool_calls),
    finishReason: asString(last.finish_reason),
    usage: readCohereUsage(whole.meta),
  };
}

export const cohereV1: Provider = {
  api: 'cohere-v1',
  path: /\/v1\/chat$/,
  isRequest: (body) => typeof body.message === 'string' || Array.isArray(body.tool_results),
  readRequest,
  isReply: (chunk) =>
    /^(stream-(start|end)|text-generation)$/.test(asString(chunk.event_type)) ||
    (typeof chunk.text === 'string' && ('generation_id' in chunk || 'response_id' in chunk)),
  readReply,
  isFinished: (chunks) => chunks.some(({ event_type }) => event_type === 'stream-end'),
  headers: { authorization: 'Bearer $API_KEY' },
};
