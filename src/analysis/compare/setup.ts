// How a role was set up, as its requests show it, and how that differs between two runs.

import type { Call } from '../../model/call.ts';
import { parseBody } from '../../model/request-pieces/parse.ts';
import { heldRequest } from '../../model/request-pieces/plain.ts';
import { asObject, asObjects, asString, isObject, type JsonObject, unique } from '../../util/json.ts';
import { memoize } from '../../util/memoize.ts';
import { excerpt, say, type Text } from '../../util/text.ts';
import { hostOf } from '../../util/urls.ts';
import type { Clocks } from '../volatile/clock.ts';
import { isSameButForIgnored } from '../volatile/values.ts';
import { differ, mapPair, type Pair } from './pair.ts';

/** JSON in which the order of keys makes no difference. */
export const canonical = (value: unknown): string =>
  JSON.stringify(value ?? null, (_, inner) =>
    isObject(inner) ? Object.fromEntries(Object.entries(inner).sort(([a], [b]) => (a < b ? -1 : 1))) : inner,
  );

export const bodyOf = ({ exchange }: Call): JsonObject => asObject(parseBody(heldRequest(exchange)));

export const systemPromptsOf = (calls: Call[]): string[] =>
  unique(
    calls.map(({ request: { system, messages } }) => {
      const all = messages.filter(({ role }) => role === 'system' || role === 'developer');
      return all.length > 1 ? all.map(({ text }) => text).join('\n\n') : system;
    }),
  );

const canonicalTool = memoize<object, string>(canonical);

/** Each form that each tool took, with what we do not read of it, such as `strict`. */
function toolFormsOf(calls: Call[]): Map<string, string[]> {
  const forms = new Map<string, string[]>();
  for (const call of calls.filter(({ request }) => request.tools.length > 0)) {
    const sent = asObjects(bodyOf(call).tools);
    for (const tool of call.request.tools) {
      const whole = sent.find((one) => asString(asObject(one.function).name ?? one.name ?? one.type) === tool.name);
      forms.set(tool.name, unique([...(forms.get(tool.name) ?? []), canonicalTool(whole ?? tool)]));
    }
  }
  return forms;
}

/** The tools that a role had in one run only, or in another form. */
export function toolsThatDiffer(calls: Pair<Call[]>, clocks: Clocks | undefined): string[] {
  const forms = mapPair(calls, toolFormsOf);
  const isSame = (was: string, is: string) => was === is || isSameButForIgnored(was, is, { clocks });
  return unique([...forms.a.keys(), ...forms.b.keys()]).filter((name) => {
    const { a, b } = mapPair(forms, (side) => side.get(name) ?? []);
    return a.some((was) => !b.some((is) => isSame(was, is))) || b.some((is) => !a.some((was) => isSame(was, is)));
  });
}

/** These keys are compared elsewhere, or change naturally as a conversation goes on. */
const NOT_SETTINGS =
  /^(model|messages|contents|input|prompt|system|instructions|system_?instruction|tools|functions|tool_?(choice|config)|previous_response_id)$/i;

function settingsOf([first]: Call[]): JsonObject {
  const { generationConfig, ...body } = first ? bodyOf(first) : {};
  return { ...body, ...asObject(generationConfig) };
}

function changedSettings(calls: Pair<Call[]>, clocks: Clocks | undefined): string[] {
  const settings = mapPair(calls, settingsOf);
  return unique([...Object.keys(settings.a), ...Object.keys(settings.b)]).flatMap((key) => {
    if (NOT_SETTINGS.test(key)) return [];
    const { a, b } = mapPair(settings, (side) => (key in side ? canonical(side[key]) : '(not set)'));
    return isSameButForIgnored(a, b, { clocks }) ? [] : [`${key} ${excerpt(a, 40)} → ${excerpt(b, 40)}`];
  });
}

/**
 * The changes to a role that both runs called. If one side has no information, as when every call failed, no change is
 * reported.
 */
export function setupChanges(calls: Pair<Call[]>, models: Pair<string[]>, clocks: Clocks | undefined): Text[] {
  const moved = (sets: Pair<string[]>) =>
    sets.a.length > 0 && sets.b.length > 0 && differ(sets) ? `${sets.a.join()} → ${sets.b.join()}` : '';
  const read = (value: (call: Call) => string) => mapPair(calls, (side) => unique(side.map(value)).filter(Boolean));
  const line = (what: string, en: string, zh: string) => (what ? [say(`${en}, ${what}`, `${zh}，${what}`)] : []);
  const asked = moved(models);
  const hosts = read(({ exchange }) => (exchange.method === 'POST' ? hostOf(exchange.url) : ''));
  return [
    ...line(asked, 'the model changed', '模型換了'),
    ...line(asked ? '' : moved(read(({ reply }) => reply.model)), 'another model answered', '回答的模型不同'),
    ...line(moved(hosts), 'the provider changed', '供應商換了'),
    ...line(changedSettings(calls, clocks).join(', '), 'settings changed', '設定改了'),
  ];
}
