// The app sends whatever a draft already holds along with a new topic, so a run's requests can carry an earlier chat.

import type { Call } from '../../../model/call.ts';
import type { Excerpt } from '../../../model/run.ts';
import { userText } from '../../../providers/calls.ts';
import { asString, mapStrings, parseJson, unique } from '../../../util/json.ts';
import { say } from '../../../util/text.ts';
import { crewRoleOf } from './roles.ts';
import type { AppRun } from './run.ts';

/**
 * Matches the fields of a chat that hold someone's words. The JSON is not parsed, since the art director gets it
 * truncated.
 */
const WORDS = /"(?:title|announce|draft|name|text|imgDesc|fname)":"((?:[^"\\\n]|\\.)*)/g;
const EARLIER_SCREENPLAY = /\n\n既有劇本[^\n]*\n(.*)$/s;

const wordsIn = (json: string): string[] =>
  [...json.matchAll(WORDS)].map(([, escaped = '']) => (asString(parseJson(`"${escaped}"`)) || escaped).trim());

function earlierChat({ calls, steps, recording }: AppRun): string[] {
  const newMessages = new Map(steps.map(({ call, newMessages }) => [call, newMessages]));
  const result = wordsIn(JSON.stringify(recording.pageState ?? {}));
  const [own, carried] = [new Set(['']), new Set<string>()];
  const messagesOf = (call: Call) => newMessages.get(call) ?? (crewRoleOf(call) === 'art' ? call.request.messages : []);
  for (const call of calls) {
    const sent = messagesOf(call).flatMap(({ role, text }) =>
      role === 'user' || role === 'tool' ? wordsIn(text) : [],
    );
    // The last line may be a truncated copy of one of the run's own lines.
    const isOwn = (line: string) =>
      own.has(line) || (line === sent.at(-1) && [...own].some((whole) => whole.startsWith(line)));
    for (const line of sent) if (!isOwn(line)) carried.add(line);
    for (const { arguments: written } of call.reply.toolCalls) {
      // Once the run has a chat, what the user types into it and keeps is the run's own too.
      for (const line of result) own.add(line);
      mapStrings(parseJson(written), (text) => {
        own.add(text.trim());
        return text;
      });
    }
  }
  return [...carried];
}

function earlierScreenplay({ writings }: AppRun): string[] {
  const linesOf = (text: string) => text.split('\n').map((line) => line.trim());
  const own = new Set(['']);
  const carried = writings
    .flatMap(({ drafts }) => drafts)
    .flatMap(({ call, text }) => {
      const given = linesOf(EARLIER_SCREENPLAY.exec(userText(call))?.[1] ?? '').filter((line) => !own.has(line));
      for (const line of linesOf(text)) own.add(line);
      return given;
    });
  return unique(carried);
}

/** What the run's requests hold, though the run did not write it. */
export const earlierWorkIn = (run: AppRun): Excerpt[] =>
  [
    {
      title: say(
        'The requests carry a chat that was in the draft before. Anyone will be able to read it:',
        '請求裡帶著草稿原有的對話，任何人都將讀得到：',
      ),
      lines: earlierChat(run),
    },
    {
      title: say(
        'The requests carry a screenplay that was in the draft before. Anyone will be able to read it:',
        '請求裡帶著草稿原有的劇本，任何人都將讀得到：',
      ),
      lines: earlierScreenplay(run),
    },
  ].filter(({ lines }) => lines.length > 0);
