import { asObject, asObjects, asString, isObject, type JsonObject } from '../../util/json.ts';

/** Where each kind of delta goes: the item's type, its key, and the list of parts if the key is a part's. */
const DELTAS = new Map<unknown, [type: string, key: string, list?: 'content' | 'summary']>([
  ['response.output_text.delta', ['message', 'text', 'content']],
  ['response.refusal.delta', ['message', 'refusal', 'content']],
  ['response.reasoning_text.delta', ['reasoning', 'text', 'content']],
  ['response.reasoning_summary_text.delta', ['reasoning', 'text', 'summary']],
  ['response.function_call_arguments.delta', ['function_call', 'arguments']],
  ['response.custom_tool_call_input.delta', ['custom_tool_call', 'input']],
  ['response.mcp_call_arguments.delta', ['mcp_call', 'arguments']],
  ['response.code_interpreter_call_code.delta', ['code_interpreter_call', 'code']],
]);

export const isLastEvent = ({ type }: JsonObject): boolean =>
  /^response\.(completed|incomplete|failed|cancelled|done)$/.test(asString(type));

function itemsIn(events: JsonObject[]): JsonObject[] {
  const items = new Map<unknown, JsonObject>();
  const parts = new Map<string, JsonObject>();
  for (const event of events) {
    const place = event.output_index ?? event.item_id ?? asObject(event.item).id;
    if (isObject(event.item)) items.set(place, { ...event.item });
    const target = DELTAS.get(event.type);
    if (!target) continue;
    const [type, key, list] = target;
    const item = items.get(place) ?? { type };
    items.set(place, item);
    let holder = item;
    if (list) {
      const partId = JSON.stringify([place, list, event[`${list}_index`]]);
      holder = parts.get(partId) ?? {};
      if (!parts.has(partId)) item[list] = [...asObjects(item[list]), holder];
      parts.set(partId, holder);
    }
    holder[key] = asString(holder[key]) + asString(event.delta);
  }
  return [...items.values()];
}

/** The response that a stream's events add up to. Its last event repeats the output, though not on every host. */
export function assembleResponse(events: JsonObject[]): JsonObject {
  const last = events.findLast(({ response }) => isObject(response)) ?? {};
  const response = asObject(last.response);
  if (!isLastEvent(last)) return { ...response, status: '', output: itemsIn(events) };
  return asObjects(response.output).length ? response : { ...response, output: itemsIn(events) };
}
