// A reply that the user wrote, in the Responses API's form.
import type { ApiRequest, WireReply, WrittenReply } from '../../model/provider.ts';
import { asObjects, type JsonObject } from '../../util/json.ts';
import { eventStreamReply, jsonReply } from '../writing/reply.ts';

const textPart = (text: string) => ({ type: 'output_text', text, annotations: [] });

const itemsOf = ({ text, toolCalls }: WrittenReply, id: string): JsonObject[] => [
  ...(text || toolCalls.length === 0
    ? [{ type: 'message', id: `msg_${id}`, role: 'assistant', status: 'completed', content: [textPart(text)] }]
    : []),
  ...toolCalls.map((call, position) => ({
    type: 'function_call',
    id: `fc_${id}${position}`,
    call_id: `call_${id}${position}`,
    name: call.name,
    arguments: JSON.stringify(call.arguments),
    status: 'completed',
  })),
];

function eventsOfItem(item: JsonObject, output_index: number, text: string): JsonObject[] {
  const place = { item_id: item.id, output_index };
  const inPart = { ...place, content_index: 0 };
  const isMessage = item.type === 'message';
  const started = { ...item, status: 'in_progress', ...(isMessage ? { content: [] } : { arguments: '' }) };
  const content = isMessage
    ? [
        { type: 'response.content_part.added', ...inPart, part: textPart('') },
        { type: 'response.output_text.delta', ...inPart, delta: text, logprobs: [] },
        { type: 'response.output_text.done', ...inPart, text, logprobs: [] },
        { type: 'response.content_part.done', ...inPart, part: textPart(text) },
      ]
    : [
        { type: 'response.function_call_arguments.delta', ...place, delta: item.arguments },
        { type: 'response.function_call_arguments.done', ...place, name: item.name, arguments: item.arguments },
      ];
  return [
    { type: 'response.output_item.added', output_index, item: started },
    ...content,
    { type: 'response.output_item.done', output_index, item },
  ];
}

export function writeReply({ body }: ApiRequest, written: WrittenReply, id: string): WireReply {
  const output = itemsOf(written, id);
  const response = {
    id: `resp_${id}`,
    object: 'response',
    created_at: Math.floor(Date.now() / 1000),
    status: 'completed',
    model: body.model,
    output,
    parallel_tool_calls: true,
    tool_choice: 'auto',
    tools: [],
    usage: {
      input_tokens: 0,
      input_tokens_details: { cached_tokens: 0 },
      output_tokens: 0,
      output_tokens_details: { reasoning_tokens: 0 },
      total_tokens: 0,
    },
  };
  if (!body.stream) return jsonReply(response);
  const events = [
    { type: 'response.created', response: { ...response, status: 'in_progress', output: [], usage: null } },
    ...output.flatMap((item, position) => eventsOfItem(item, position, written.text)),
    { type: 'response.completed', response },
  ];
  return eventStreamReply(events.map((event, sequence_number) => ({ ...event, sequence_number })));
}

const inputOf = ({ input }: JsonObject) =>
  typeof input === 'string' ? [{ role: 'user', content: input }] : asObjects(input);

export function inlineReply(body: JsonObject, answered: JsonObject, written: WrittenReply, id: string): JsonObject {
  const items = new Map(
    itemsOf(written, id).map(({ id: itemId, status: _status, ...item }) => [
      itemId,
      item.type === 'message' ? { role: 'assistant', content: written.text } : item,
    ]),
  );
  if (body.previous_response_id === `resp_${id}`) {
    const input = [...inputOf(answered), ...items.values(), ...inputOf(body)];
    return { ...body, previous_response_id: answered.previous_response_id, input };
  }
  if (!inputOf(body).some((item) => items.has(item.id))) return body;
  return { ...body, input: inputOf(body).map((item) => items.get(item.id) ?? item) };
}
