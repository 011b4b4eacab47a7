// The chat that a build left, and the step that wrote each message.

import { addTo } from '../../../../util/group-by.ts';
import { asDisplay, asObject, type JsonObject } from '../../../../util/json.ts';
import { type ExecutorStep, writesOf } from '../executor/steps.ts';
import { sortMessages } from '../executor/tools.ts';
import { descriptionOf } from '../pictures/notes.ts';
import { matchKeyOf } from './words.ts';

export interface Bubble {
  message: JsonObject;
  /** Its place in the chat, from 0. */
  at: number;
  /** `text`, a message's other kind, or `divider` for a date or an omission. */
  kind: string;
  text: string;
  key: string;
  /** The name on the left, or null for the phone's owner. */
  speaker: string | null;
  /** Null where this build did not write it: it was there before, or the user typed it. */
  step: ExecutorStep | null;
}

export interface History {
  bubbles: Bubble[];
  /** For each message's signature, the step that removed the message, or in which the app refused it. */
  undone: Map<string, { step: ExecutorStep; way: 'removed' | 'refused' }>;
  /** Messages that the executor wrote and never removed, but that are gone because the user edited them. */
  editedAway: Set<string>;
}

const kindOf = ({ type, kind }: JsonObject) => (type === 'msg' ? asDisplay(kind) || 'text' : 'divider');

export const quoteOf = ({ quote }: JsonObject): string => asDisplay(asObject(quote).text ?? quote);

/** A signature by which a message is recognised when it is sent again. */
function traceOf(message: JsonObject): string {
  const quoted = matchKeyOf(quoteOf(message));
  return (
    matchKeyOf(asDisplay(message.text) || descriptionOf(message)) || (quoted ? `>${quoted}` : `[${kindOf(message)}]`)
  );
}

const voiceOf = ({ side, personId }: JsonObject) => (side === 'right' ? null : asDisplay(personId));

type Written = Map<string, { step: ExecutorStep | null; voice: string | null }[]>;

/** Reads what each step sent, not the chat after it, so that the time grows only with what was sent. */
export function historyOf(loop: ExecutorStep[]): History {
  const undone: History['undone'] = new Map();
  let written: Written = new Map();
  function write(messages: JsonObject[], step: ExecutorStep | null, replaced?: Written): void {
    for (const message of messages) {
      const [trace, voice] = [traceOf(message), voiceOf(message)];
      const earlier = replaced?.get(trace)?.[written.get(trace)?.length ?? 0];
      const entry = earlier?.voice === voice ? earlier : { step, voice };
      addTo(written, trace, entry);
    }
  }
  write(loop[0]?.opening.messages ?? [], null);
  for (const { step, tool } of writesOf(loop)) {
    if (!Array.isArray(tool.args?.messages)) continue;
    const replaced = tool.name === 'apply_script' ? written : undefined;
    if (replaced) written = new Map();
    write(sortMessages(tool.args.messages, []).kept, step, replaced);
    for (const [trace, entries] of replaced ?? [])
      if (entries.length > (written.get(trace)?.length ?? 0) && entries.at(-1)?.step)
        undone.set(trace, { step, way: 'removed' });
    for (const trace of tool.refused.map(({ message }) => traceOf(asObject(message))))
      if (!undone.has(trace)) undone.set(trace, { step, way: 'refused' });
  }

  const { people = [], messages = [] } = loop.at(-1)?.after ?? {};
  const names = new Map(people.map(({ id, name }) => [id, asDisplay(name)]));
  const seen = new Map<string, number>();
  const bubbles = messages.map((message, at): Bubble => {
    const [trace, kind, text] = [traceOf(message), kindOf(message), asDisplay(message.text)];
    const turn = seen.get(trace) ?? 0;
    seen.set(trace, turn + 1);
    const speaker = message.side === 'right' ? null : (names.get(message.personId) ?? '');
    const step = written.get(trace)?.[turn]?.step ?? null;
    return { message, at, kind, text, key: kind === 'text' ? matchKeyOf(text) : '', speaker, step };
  });
  const gone = [...written].filter(
    ([trace, entries]) => entries.at(-1)?.step && entries.length > (seen.get(trace) ?? 0),
  );
  return { bubbles, undone, editedAway: new Set(gone.map(([trace]) => trace)) };
}
