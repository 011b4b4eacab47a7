// Two runs as one list of steps, each with the ways in which its two calls differ.

import type { Call } from '../../model/call.ts';
import type { Role, Run } from '../../model/run.ts';
import { asDisplay, asObject, isObject, type JsonObject, unique } from '../../util/json.ts';
import { memoize } from '../../util/memoize.ts';
import type { Text } from '../../util/text.ts';
import { newNumbering } from '../../util/text-ids.ts';
import type { Clocks } from '../volatile/clock.ts';
import { isSameButForIgnored, simplify } from '../volatile/values.ts';
import { pairCalls } from './calls.ts';
import { inRunOrder, mapPair, type Pair } from './pair.ts';
import { pairRoles } from './roles.ts';
import { bodyOf } from './setup.ts';
import { inputOf, outputOf, promptOf } from './texts.ts';
import { clocksAt } from './time.ts';

/** `history` is the rest of the messages. It counts only where neither the prompt nor the input differs. */
export type StepPosition = 'prompt' | 'tools' | 'settings' | 'input' | 'history' | 'reply';

/** `added` and `removed` are calls that only the run after, or the run before, made. */
export type Cause = StepPosition | 'added' | 'removed';

export interface Difference extends Pair<string> {
  place: StepPosition;
}

export interface PairedStep extends Pair<Call | undefined> {
  role: Text;
  roles: Pair<Role | undefined>;
  differences: Difference[];
  clocks: Clocks | undefined;
}

export interface Pairing {
  runs: Pair<Run>;
  roles: Pair<Role | undefined>[];
  steps: PairedStep[];
}

export function causesOf({ a, b, differences }: PairedStep): Cause[] {
  return a && b ? differences.map(({ place }) => place) : [a ? 'removed' : 'added'];
}

/** The first step at which the runs do not do the same. */
export const firstDifferenceIn = ({ steps }: Pairing): PairedStep | undefined =>
  steps.find((step) => causesOf(step).length > 0);

const MESSAGE_KEYS = /^(messages|contents|input|prompt|system|instructions|system_?instruction)$/i;
const TOOL_KEYS = /^(tools|functions)$/;

type IsSame = (was: unknown, is: unknown, clocks: Clocks | undefined) => boolean;

/** Every step repeats the prompt and the history, so each pair of texts, or of shared messages, is compared once. */
function newComparer(): IsSame {
  const [numberOf, answers] = [newNumbering(), new Map<number, Map<number, boolean>>()];
  const numberOfObject = memoize((value: object) => numberOf(JSON.stringify(value)));
  const numberOfValue = (value: unknown) => {
    if (typeof value === 'string') return -numberOf(value);
    return isObject(value) ? numberOfObject(value) : numberOf(JSON.stringify(value) ?? '');
  };
  return function isSame(was, is, clocks): boolean {
    if (Array.isArray(was) && Array.isArray(is))
      return was.length === is.length && was.every((item, at) => isSame(item, is[at], clocks));
    const [before, after] = [numberOfValue(was), numberOfValue(is)];
    if (before === after) return true;
    const known = answers.get(before) ?? new Map<number, boolean>();
    const answer = known.get(after) ?? isSameButForIgnored(was, is, { clocks });
    answers.set(before, known.set(after, answer));
    return answer;
  };
}

const shown = (value: unknown) => (value === undefined ? '' : JSON.stringify(simplify(value), null, 1));
const shownTool = memoize<object, string>(shown);

const toolsText = (body: JsonObject, keys: string[]) =>
  keys
    .flatMap((key) => body[key] ?? [])
    .map((tool) => (isObject(tool) ? shownTool(tool) : shown(tool)))
    .join('\n');

const settingsText = (body: JsonObject, keys: string[]) =>
  keys.flatMap((key) => (key in body ? `${key}: ${asDisplay(simplify(body[key]))}` : [])).join('\n');

/** Some APIs name the model in the address, and some nest their settings. */
function fieldsOf(call: Call): JsonObject {
  const { generationConfig, ...body } = bodyOf(call);
  return { ...body, ...asObject(generationConfig), ...(call.request.model && { model: call.request.model }) };
}

function differencesIn(runs: Pair<Run>, calls: Pair<Call>, clocks: Clocks | undefined, isSame: IsSame): Difference[] {
  const inTexts = (place: StepPosition, { a, b }: Pair<string>): Difference[] =>
    isSame(a, b, clocks) ? [] : [{ place, a, b }];
  const prompt = inTexts('prompt', mapPair(calls, promptOf));
  const input = inTexts(
    'input',
    mapPair(calls, (call, side) => inputOf(runs[side], call)),
  );
  const reply = inTexts('reply', mapPair(calls, outputOf));
  // The input of a call that is not read is its whole body.
  if (calls.a.request.messages.length + calls.b.request.messages.length === 0 && input.length > 0)
    return [...input, ...reply];

  const bodies = mapPair(calls, fieldsOf);
  const keys = unique([...Object.keys(bodies.a), ...Object.keys(bodies.b)]).sort();
  const differs = (key: string) => !isSame(bodies.a[key], bodies.b[key], clocks);
  // A field is compared under its name, which tells an id or a model from other text.
  const differsByName = (key: string) => !isSame({ [key]: bodies.a[key] }, { [key]: bodies.b[key] }, clocks);
  const inFields = (place: StepPosition, changed: string[], text: typeof toolsText): Difference[] =>
    changed.length > 0 ? [{ place, ...mapPair(bodies, (body) => text(body, changed)) }] : [];
  const [tools, settings] = [
    keys.filter((key) => TOOL_KEYS.test(key) && differs(key)),
    keys.filter((key) => !TOOL_KEYS.test(key) && !MESSAGE_KEYS.test(key) && differsByName(key)),
  ];

  function inHistory(): Difference[] {
    const key = keys.find((one) => MESSAGE_KEYS.test(one) && differs(one));
    if (key === undefined) return [];
    const { a, b } = mapPair(bodies, (body) => [body[key]].flat());
    const at = (a.length > b.length ? a : b).findIndex((_, position) => !isSame(a[position], b[position], clocks));
    return [{ place: 'history', a: shown(a[at]), b: shown(b[at]) }];
  }
  return [
    ...prompt,
    ...inFields('tools', tools, toolsText),
    ...inFields('settings', settings, settingsText),
    ...input,
    ...(prompt.length + input.length === 0 ? inHistory() : []),
    ...reply,
  ];
}

export function pairRuns(runs: Pair<Run>): Pairing {
  const [roles, isSame] = [pairRoles(runs), newComparer()];
  const paired = roles.flatMap((pair) => {
    const role = (pair.b ?? pair.a)?.name;
    return role ? pairCalls(runs, pair).map((calls) => ({ ...calls, role, roles: pair })) : [];
  });
  const steps = inRunOrder(paired, ({ index }: Call) => index).map((step): PairedStep => {
    const { a, b } = step;
    const clocks = a && b && clocksAt(runs, { a, b });
    return { ...step, clocks, differences: a && b ? differencesIn(runs, { a, b }, clocks, isSame) : [] };
  });
  return { runs, roles, steps };
}
