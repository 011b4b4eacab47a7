// Reading and replacing the parts of a request, in any API. Whatever is not replaced stays as it was.

import type { Api, ApiRequest, ModelRequest } from '../../model/provider.ts';
import { asDisplay, asObjects, isObject, type JsonObject, parseJson, sameJson } from '../../util/json.ts';
import { UserError } from '../../util/text.ts';
import { providerFor, writerFor } from '../index.ts';
import { valueAt, withValue } from './json-edits.ts';
import { type Layout, withLayout } from './message-groups.ts';
import { toolsFor } from './tool-definitions.ts';

export interface RequestParts {
  model: string;
  system: string;
  /** Each text of each message but the system prompt, tool results included. */
  messages: { role: string; text: string }[];
  /** In the API's own form. */
  tools: JsonObject[];
  /** Every other key of the body, by the API's own names. */
  settings: JsonObject;
}

export interface RequestChanges {
  model?: string | undefined;
  system?: string | undefined;
  /** By position in `RequestParts.messages`. A missing entry stays. */
  messages?: ({ text: string } | undefined)[] | undefined;
  /** Adds and removes messages, after `messages` has changed their texts. */
  layout?: Layout | undefined;
  /** In any API's form, or as `{name, description, parameters}`. */
  tools?: unknown;
  /** All of them: a key that is left out is removed. */
  settings?: JsonObject | undefined;
}

const writerOf = ({ api }: ApiRequest) => writerFor(api);
const toolsPathOf = (request: ApiRequest): [string, ...string[]] =>
  writerOf(request).toolsPath?.(request.body) ?? ['tools'];
const toolsIn = (request: ApiRequest) => asObjects([valueAt(request.body, toolsPathOf(request))].flat());
const isSetting = (request: ApiRequest, key: string) =>
  !['model', toolsPathOf(request)[0], ...writerOf(request).contentKeys].includes(key);

export const readRequest = ({ api, body, url, headers }: ApiRequest): ModelRequest =>
  providerFor(api).readRequest(body, url, headers);

export function partsOf(request: ApiRequest): RequestParts {
  const { body } = request;
  const { model, system } = readRequest(request);
  return {
    model,
    system,
    messages: writerOf(request)
      .texts(body)
      .map(({ role, path }) => ({ role, text: asDisplay(valueAt(body, path)) })),
    tools: toolsIn(request),
    settings: Object.fromEntries(Object.entries(body).filter(([key]) => isSetting(request, key))),
  };
}

function withMessages(request: ApiRequest, messages: ({ text: string } | undefined)[]): JsonObject {
  return writerOf(request)
    .texts(request.body)
    .reduce((body, { path }, position) => {
      const [old, text] = [valueAt(body, path), messages[position]?.text];
      if (text === undefined || text === asDisplay(old)) return body;
      if (typeof old === 'string') return withValue(body, path, text);
      // Gemini takes a tool's result only as an object.
      const value = parseJson(text);
      return withValue(body, path, isObject(value) ? value : { output: text });
    }, request.body);
}

function withSettings(request: ApiRequest, settings: JsonObject): JsonObject {
  const misplaced = Object.keys(settings).find((key) => !isSetting(request, key));
  if (misplaced)
    throw new UserError(
      `"${misplaced}" is not a setting. Change it in its own place.`,
      `「${misplaced}」不是設定，請在它自己的欄位修改。`,
    );
  const kept = Object.entries(request.body).filter(([key]) => !isSetting(request, key) || key in settings);
  return { ...Object.fromEntries(kept), ...settings };
}

/** Providers refuse these where no tool is declared. */
const NEED_TOOLS = ['tool_choice', 'toolChoice', 'function_call', 'parallel_tool_calls', 'toolConfig', 'tool_config'];

function withTools(request: ApiRequest, given: unknown): JsonObject {
  const path = toolsPathOf(request);
  const [key] = path;
  const tools = toolsFor(writerOf(request), key, given);
  if (sameJson(tools, toolsIn(request))) return request.body;
  if (tools.length > 0) return withValue(request.body, path, tools);
  return [key, ...NEED_TOOLS].reduce((body, gone) => withValue(body, [gone], undefined), request.body);
}

function withModel(request: ApiRequest, model: string): ApiRequest {
  const { modelInPath: pattern, modelHeader } = writerOf(request);
  if (modelHeader) return { ...request, headers: { ...request.headers, [modelHeader]: model } };
  const isInPath = pattern?.test(request.url);
  const segment = encodeURIComponent(model.replace(/^models\//, '')).replaceAll('%40', '@');
  return {
    ...request,
    url: pattern ? request.url.replace(pattern, () => segment) : request.url,
    body: isInPath && !('model' in request.body) ? request.body : { ...request.body, model },
  };
}

/** A part that is given as it already is changes nothing, so `withParts(request, partsOf(request))` is the request. */
export function withParts(request: ApiRequest, changes: RequestChanges): ApiRequest {
  const { model, system, messages, layout, tools, settings } = changes;
  const before = readRequest(request);
  let next = request;
  if (messages) next = { ...next, body: withMessages(next, messages) };
  if (layout) next = withLayout(next, layout);
  if (system !== undefined && system !== before.system)
    next = { ...next, body: writerOf(next).withSystem(next.body, system) };
  if (settings) next = { ...next, body: withSettings(next, settings) };
  if (tools !== undefined) next = { ...next, body: withTools(next, tools) };
  return model && model !== before.model ? withModel(next, model) : next;
}

/** The position, in `RequestParts.messages`, of what a judge is given to judge: the last text from the user. */
const inputPosition = ({ messages }: RequestParts): number => messages.findLastIndex(({ role }) => role === 'user');

export const inputOf = (request: ApiRequest): string => {
  const parts = partsOf(request);
  return parts.messages[inputPosition(parts)]?.text ?? '';
};

/** The request with another input, and with its examples, settings and message shape kept. */
export function withInput(request: ApiRequest, text: string): ApiRequest {
  const parts = partsOf(request);
  const position = inputPosition(parts);
  if (position < 0)
    throw new UserError('This call has no text from the user to replace.', '這次呼叫沒有可以替換的使用者文字。');
  return withParts(request, { messages: parts.messages.map((_, at) => (at === position ? { text } : undefined)) });
}

export const freshRequest = (
  api: Api,
  { model, system, input }: { model: string; system: string; input: string },
): ApiRequest => ({ api, ...writerFor(api).fresh(model, system, input) });
