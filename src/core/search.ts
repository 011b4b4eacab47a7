import type { Call } from './calls.ts';
import { mapStrings, parseJson } from './json.ts';
import type { Recording } from './recording/types.ts';
import { escapeRegExp } from './redact/patterns.ts';

/** Text of a run that a search can land on, and the call that it first appears in. */
export interface Passage {
  call: number | null;
  text: string;
}

export interface Hit {
  call: number | null;
  before: string;
  match: string;
  after: string;
}

/** Each distinct text once, since every request repeats the ones before it. JSON is decoded, so escapes hide nothing. */
export function passagesOf(recording: Recording, calls: Call[]): Passage[] {
  const seen = new Set<string>();
  function passage(call: number | null, texts: string[], json: unknown[] = []): Passage {
    const fresh: string[] = [];
    const add = (text: string): string => {
      if (seen.has(text) || text.startsWith('data:')) return text;
      seen.add(text);
      const value = /^[[{]/.test(text) ? parseJson(text) : undefined;
      if (value === undefined) fresh.push(text);
      else mapStrings(value, add);
      return text;
    };
    mapStrings([texts, json], add);
    return { call, text: fresh.join('\n') };
  }
  return [
    passage(null, [recording.name, recording.topic]),
    ...calls.map(({ index, request, reply }) => {
      const said = [reply.text, reply.reasoning, reply.error?.message ?? '', reply.error?.failedGeneration ?? ''];
      return passage(index, [
        request.model,
        ...request.messages.map(({ text }) => (text === request.system ? '' : text)),
        ...said,
        ...reply.toolCalls.flatMap((tool) => [tool.name, tool.arguments]),
      ]);
    }),
    passage(null, [recording.screenplay, ...recording.logs], [recording.script]),
    // Last, because every run has the same ones and a hit in its own words says more.
    ...calls.map(({ index, request }) => passage(index, [request.system])).filter(({ text }) => text),
  ];
}

const CONTEXT = 40;

/** By substring, because Chinese has no spaces to split words at. */
export function findIn(passages: Passage[], query: string): Hit | null {
  const pattern = new RegExp(escapeRegExp(query), 'i');
  for (const { call, text } of passages) {
    const found = pattern.exec(text);
    if (!found) continue;
    const end = found.index + found[0].length;
    return {
      call,
      before: text.slice(Math.max(0, found.index - CONTEXT), found.index),
      match: found[0],
      after: text.slice(end, end + CONTEXT),
    };
  }
  return null;
}
