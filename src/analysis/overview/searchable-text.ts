import type { Call } from '../../model/call.ts';
import { writtenNotes } from '../../model/notes.ts';
import type { Message } from '../../model/provider.ts';
import type { Recording } from '../../model/recording.ts';
import { mapStrings, parseJson } from '../../util/json.ts';
import type { Passage } from '../../util/search.ts';

/** Each distinct text once, since every request repeats the ones before it. JSON is decoded, so escapes hide nothing. */
export function passagesOf(recording: Recording, calls: Call[]): Passage[] {
  const seen = new Set<string>();
  const listed = new Set<Message>();
  const isUnlisted = (message: Message) => !listed.has(message) && Boolean(listed.add(message));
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
    ...writtenNotes(recording).map(({ id, text }) => ({ call: null, note: id, text })),
    ...calls.map(({ index, request, reply }) => {
      const said = [reply.text, reply.reasoning, reply.error?.message ?? '', reply.error?.failedGeneration ?? ''];
      return passage(index, [
        request.model,
        ...request.messages
          .filter((message) => message.text !== request.system && isUnlisted(message))
          .map(({ text }) => text),
        ...said,
        ...reply.toolCalls.flatMap((tool) => [tool.name, tool.arguments]),
      ]);
    }),
    passage(null, [recording.outputText, ...recording.logs], [recording.pageState]),
    // System prompts come last, because every run has the same ones, and a match in the run's own text is more useful.
    ...calls.map(({ index, request }) => passage(index, [request.system])).filter(({ text }) => text),
  ];
}
