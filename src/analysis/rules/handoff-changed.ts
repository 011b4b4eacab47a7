import type { Call } from '../../model/call.ts';
import type { Message } from '../../model/provider.ts';
import { type Run, turnOf } from '../../model/run.ts';
import { groupBy } from '../../util/group-by.ts';
import { memoize } from '../../util/memoize.ts';
import { count, excerpt, say, type Text } from '../../util/text.ts';
import { type Handoff, handoffsOf } from '../handoffs/index.ts';
import { unescaped } from '../handoffs/words.ts';
import { jsonChanges, textChanges, type ValueChange } from '../text/changed-values.ts';
import { jsonValuesIn } from '../text/json-in-text.ts';
import { type Fault, type Rule, roleNameOf } from './rule.ts';

export interface ChangedHandoff extends Pick<Handoff, 'from' | 'to' | 'written' | 'received'> {
  changes: [ValueChange, ...ValueChange[]];
  /** Set where fields are only left out, which an app often does on purpose. */
  isHint: boolean;
}

/** Only so many JSON values or texts of one call are compared, which keeps the time linear. */
const MAX_COMPARED = 8;

const isStructured = (value: unknown) => typeof value === 'object' && value !== null;
const structuresIn = (text: string) => (/[{[]/.test(text) ? jsonValuesIn(text).filter(isStructured) : []);

const jsonWrittenBy = memoize(({ reply }: Call) =>
  [reply.text, ...reply.toolCalls.map((tool) => tool.arguments)].flatMap(structuresIn).slice(0, MAX_COMPARED),
);
const jsonInMessage = memoize(({ text }: Message) => structuresIn(text).slice(0, MAX_COMPARED));

const serializedBy = memoize((call: Call) =>
  jsonWrittenBy(call).map((value) => ({ call, json: JSON.stringify(value) })),
);
const writersOfJson = memoize((run: Run) => groupBy(run.calls.flatMap(serializedBy), ({ json }) => json));

/** A tool may change what it is given, so its results are left out. */
const messagesTo = (run: Run, call: Call) => turnOf(run, call)?.newMessages.filter(({ role }) => role !== 'tool') ?? [];

function changedJson(from: Call, to: Call, copies: unknown[], isByModel: (json: string) => boolean): ChangedHandoff[] {
  return jsonWrittenBy(from).flatMap((original) => {
    const [closest] = copies
      .map((copy) => ({ copy, found: jsonChanges(original, copy) }))
      .flatMap(({ copy, found }) => (found ? { copy, found } : []))
      .sort((a, b) => a.found.length - b.found.length);
    if (!closest || isByModel(JSON.stringify(closest.copy))) return [];
    // A string that was cut short is for `handoff-cut`, and one that only gained words has lost nothing.
    const isResized = ({ before, after }: ValueChange) =>
      after !== null &&
      Number.isNaN(Number(before)) &&
      (before.startsWith(after.replace(/\W+$/, '')) || after.includes(before));
    const [first, ...rest] = closest.found
      .filter((change) => !isResized(change))
      .sort((a, b) => Number(a.after === null) - Number(b.after === null));
    if (!first) return [];
    const [written, received] = [JSON.stringify(original), JSON.stringify(closest.copy)];
    return { from, to, written, received, changes: [first, ...rest], isHint: first.after === null };
  });
}

function changedText({ from, to, written, received }: Handoff, messages: Message[]): ChangedHandoff[] {
  const message = messages.map(({ text }) => unescaped(text)).find((text) => text.includes(received));
  if (message === undefined) return [];
  // A change near either end leaves the matched stretch short, so some text around it is compared too.
  const [start, margin] = [message.indexOf(received), Math.max(40, written.length - received.length)];
  const nearby = message.slice(Math.max(0, start - margin), start + received.length + margin);
  const [first, ...rest] = textChanges(unescaped(written), nearby);
  return first ? [{ from, to, written, received: nearby.trim(), changes: [first, ...rest], isHint: false }] : [];
}

/** The hand-offs in which the app's own code changed a value. Each pair of calls is there once. */
export const changedHandoffsOf = memoize((run: Run): ChangedHandoff[] => {
  // An app that we know has rules of its own for what it hands on.
  if (run.app.rules) return [];
  const texts = handoffsOf(run).filter(({ kind }) => kind === 'text');
  return [...groupBy(texts, ({ to }) => to)].flatMap(([to, received]) => {
    const hasJson = received.some(({ from }) => jsonWrittenBy(from).length > 0);
    const partial = new Set(received.filter(({ extent }) => extent === 'part').slice(0, MAX_COMPARED));
    if (!hasJson && partial.size === 0) return [];
    const messages = messagesTo(run, to);
    const isByModel = (json: string) => (writersOfJson(run).get(json)?.[0].call.index ?? to.index) < to.index;
    const copies = hasJson ? messages.flatMap(jsonInMessage).slice(0, MAX_COMPARED) : [];
    // Where another reply arrived whole with the new value in it, a model made the change.
    const isRewritten = ({ from, changes: [{ after }] }: ChangedHandoff) =>
      received.some((other) => other.from !== from && after !== null && other.written.includes(after));
    return [...groupBy(received, ({ from }) => from)].flatMap(([from, own]) => {
      const inText = own.flatMap((one) => (partial.has(one) ? changedText(one, messages) : []));
      return [...changedJson(from, to, copies, isByModel), ...inText.filter((one) => !isRewritten(one))].slice(0, 1);
    });
  });
});

function describeChange({ path, before, after }: ValueChange): Text {
  const [old, now, field] = [excerpt(before, 60), excerpt(after ?? '', 60), excerpt(path, 60)];
  if (after === null) return say(`“${field || old}” is missing`, `少了「${field || old}」`);
  return field
    ? say(`“${field}” went from ${old} to ${now}`, `「${field}」從 ${old} 變成 ${now}`)
    : say(`“${old}” became “${now}”`, `「${old}」變成「${now}」`);
}

function faultOf(run: Run, { from, to, written, received, changes, isHint }: ChangedHandoff): Fault {
  const [writer, reader, change] = [roleNameOf(run, from), roleNameOf(run, to), describeChange(changes[0])];
  const others = count(changes.length - 1);
  const more = changes.length > 1 ? say(`, and ${others} more`, `，另有 ${others} 處`) : say('', '');
  return {
    isHint,
    what: say(
      `On the way from ${writer.en} to ${reader.en}, ${change.en}${more.en}.`,
      `從 ${writer.zh} 交給 ${reader.zh} 的途中，${change.zh}${more.zh}。`,
    ),
    why: say(
      'No recorded reply holds the changed version, so the change was made between the two calls.',
      '錄到的回覆裡都沒有改過的版本，所以改動發生在兩次呼叫之間。',
    ),
    cost: say(`${reader.en} worked from the changed version.`, `${reader.zh} 是根據改過的版本工作的。`),
    evidence: [written, received],
    evidenceTitles: [say('Written', '寫出的內容'), say('Received', '收到的內容')],
    advice: say(
      'Look at the code that parses the first reply and builds the second request.',
      '檢查解析前一則回覆、組出下一個請求的程式。',
    ),
    calls: [to, from],
    handoff: { from, to },
  };
}

export const handoffChanged: Rule = {
  id: 'handoff-changed',
  severity: 'warning',
  title: say('A value changed in a hand-off', '交接時有值被改動'),
  find: (run) => changedHandoffsOf(run).map((changed) => faultOf(run, changed)),
};
