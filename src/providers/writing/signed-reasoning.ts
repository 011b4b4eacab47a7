// Providers sign or encrypt a model's earlier reasoning, and may refuse it behind another prompt or for another model.

import type { ApiRequest } from '../../model/provider.ts';
import { asObjects, asString, isObject, type JsonObject, sameJson } from '../../util/json.ts';
import { UNSIGNED } from './reply.ts';
import { partsOf } from './request.ts';

const SIGNATURE_KEY = /^thought_?signature$/i;
/** These hold a tool's own data, in which the same names mean nothing. */
const TOOL_DATA_KEY = /^(input|args|arguments|response|output)$/;
/** Claude's blocks, the Responses API's items, and the forms in which gateways pass them on. */
const REASONING_TYPE = /^(thinking|redacted_thinking|reasoning(\.\w+)?)$/;

function unsignedItem(item: JsonObject): JsonObject[] {
  const isGeminiSignature = item.type === 'reasoning.encrypted' && asString(item.format).startsWith('google');
  if (isGeminiSignature) return [{ ...item, data: UNSIGNED }];
  if (REASONING_TYPE.test(asString(item.type)) || item.reasoningContent) return [];
  const rest = unsignedFields(item);
  const isEmptied = asObjects(item.content).length > 0 && sameJson(rest.content, []) && !rest.tool_calls;
  return isEmptied ? [] : [rest];
}

function unsigned(value: unknown): unknown {
  if (Array.isArray(value)) return value.flatMap((item) => (isObject(item) ? unsignedItem(item) : [item]));
  return isObject(value) ? unsignedFields(value) : value;
}

const unsignedFields = (object: JsonObject): JsonObject =>
  Object.fromEntries(
    Object.entries(object).map(([key, value]) => {
      if (SIGNATURE_KEY.test(key) && value) return [key, UNSIGNED];
      return [key, TOOL_DATA_KEY.test(key) ? value : unsigned(value)];
    }),
  );

/** The Responses API looks an item up by its id, and then demands the reasoning that came with it. */
const withoutIds = (items: JsonObject[]) =>
  items.map(({ id, ...rest }) =>
    rest.role === 'assistant' || /^(function|custom_tool)_call$/.test(asString(rest.type)) ? rest : { id, ...rest },
  );

/** The same request where it holds none. */
export function withoutSignedReasoning(request: ApiRequest): ApiRequest {
  const key = ['messages', 'input', 'contents', 'prompt'].find((name) => Array.isArray(request.body[name]));
  const items = key && unsigned(request.body[key]);
  if (!key || sameJson(items, request.body[key])) return request;
  return { ...request, body: { ...request.body, [key]: key === 'input' ? withoutIds(asObjects(items)) : items } };
}

function signedOver(request: ApiRequest) {
  const { settings, model } = partsOf(request);
  return [model, Object.entries(request.body).filter(([key]) => !(key in settings))];
}

/** A signature covers the model, the prompt, the tools and the messages, but no setting. */
export const breaksSignatures = (recorded: ApiRequest, changed: ApiRequest): boolean =>
  !sameJson(signedOver(recorded), signedOver(changed));
