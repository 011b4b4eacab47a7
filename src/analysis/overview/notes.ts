// A run's notes, each with the thing that it is about.

import type { Call } from '../../model/call.ts';
import { plainLedger } from '../../model/ledger.ts';
import { MAX_QUOTE_LENGTH, type Note, type NoteTarget, type PassagePlace, writtenNotes } from '../../model/notes.ts';
import type { Run } from '../../model/run.ts';
import { memoize } from '../../util/memoize.ts';
import { say, type Text } from '../../util/text.ts';
import { type Finding, findingsAndHintsOf } from '../findings/index.ts';
import { handoffsOf } from '../handoffs/index.ts';

/** What a note can be attached to. */
export type Subject =
  | { kind: 'run' }
  | { kind: 'call'; call: Call }
  | { kind: 'handoff'; from: Call; to: Call }
  | { kind: 'finding'; finding: Finding }
  /** `call` is null for text that was not selected in a call, such as a bubble of the finished chat. */
  | { kind: 'passage'; quote: string; call: Call | null; place?: PassagePlace | undefined };

/** The subject of a note that is no longer in this run. `call` is the call that held it, if that remains. */
export interface Gone {
  kind: 'gone';
  why: Text;
  call: Call | null;
}

export interface PlacedNote {
  note: Note;
  subject: Subject | Gone;
}

/** Long evidence is left out rather than truncated, since a cut could split a secret that is masked later. */
const quoteOf = ({ evidence: [first = ''] }: Finding) => (first.length > MAX_QUOTE_LENGTH ? '' : first);

/**
 * The findings with the same rule and quote, which only their order tells apart. A finding's first call can change as a
 * run grows.
 */
function likesOf(run: Run, rule: string, quote: string, call: Call | null): Finding[] {
  const same = findingsAndHintsOf(run).filter((finding) => finding.rule === rule && quoteOf(finding) === quote);
  const leading = same.filter(({ calls }) => calls[0] === call);
  return leading.length > 0 ? leading : same.filter(({ calls }) => !calls.length || (call && calls.includes(call)));
}

function subjectOf(run: Run, { target, calls }: Note): Subject | Gone {
  const [call = null, from = null] = calls.map(({ index }) => run.calls[index ?? -1]);
  const gone = (en: string, zh: string): Gone => ({ kind: 'gone', why: say(en, zh), call });
  const callIsGone = gone('Its call is no longer in this run.', '它所屬的呼叫已不在這次跑程裡。');
  switch (target.kind) {
    case 'run':
      return target;
    case 'call':
      return call ? { kind: 'call', call } : callIsGone;
    case 'passage':
      if (target.inCall && !call) return callIsGone;
      return {
        kind: 'passage',
        quote: target.quote,
        call: target.inCall ? call : null,
        ...(target.place && { place: target.place }),
      };
    case 'handoff':
      if (!call || !from)
        return gone('One of its two calls is no longer in this run.', '其中一次呼叫已不在這次跑程裡。');
      return handoffsOf(run).some((handoff) => handoff.from === from && handoff.to === call)
        ? { kind: 'handoff', from, to: call }
        : gone('This hand-off is no longer found.', '現在已找不到這個交接。');
    case 'finding': {
      const finding = likesOf(run, target.rule, target.quote, call)[target.nth];
      const { en, zh } = target.title;
      return finding
        ? { kind: 'finding', finding }
        : gone(`The finding “${en}” is no longer reported.`, `「${zh}」這項發現已不再出現。`);
    }
  }
}

/** In the order of the tour. */
export const notesOf = memoize((run: Run): PlacedNote[] =>
  writtenNotes(run.recording).map((note) => ({ note, subject: subjectOf(run, note) })),
);

/** The calls that a subject belongs to. In a split or merge, its note follows the first of them. */
function callsOfSubject(subject: Subject | Gone): Call[] {
  if (subject.kind === 'run') return [];
  if (subject.kind === 'handoff') return [subject.to, subject.from];
  if (subject.kind === 'finding') return subject.finding.calls.slice(0, 1);
  return subject.call ? [subject.call] : [];
}

/** The notes on exactly this subject. A call's notes include the notes on its passages. */
export const notesOn = (run: Run, wanted: Subject): PlacedNote[] =>
  notesOf(run).filter(({ subject }) => {
    if (wanted.kind === 'finding') return subject.kind === 'finding' && subject.finding.id === wanted.finding.id;
    if (wanted.kind === 'passage' && (subject.kind !== 'passage' || subject.quote !== wanted.quote)) return false;
    if (wanted.kind === 'call' && subject.kind === 'passage' && subject.place?.view) return false;
    if (subject.kind !== wanted.kind && !(wanted.kind === 'call' && subject.kind === 'passage')) return false;
    const [own, other] = [callsOfSubject(subject), callsOfSubject(wanted)];
    return own[0] === other[0] && own[1] === other[1];
  });

/** The passages of a call that have a note. */
export const notedQuotes = (run: Run, call: Call): string[] =>
  notesOf(run).flatMap(({ subject }) =>
    subject.kind === 'passage' && subject.call === call && !subject.place?.view ? subject.quote : [],
  );

function targetOf(run: Run, subject: Subject): NoteTarget {
  if (subject.kind === 'passage')
    return {
      kind: 'passage',
      quote: subject.quote,
      inCall: subject.call !== null,
      ...(subject.place && { place: subject.place }),
    };
  if (subject.kind !== 'finding') return { kind: subject.kind };
  const { id, rule, title, calls } = subject.finding;
  const quote = quoteOf(subject.finding);
  const nth = likesOf(run, rule, quote, calls[0] ?? null).findIndex((like) => like.id === id);
  return { kind: 'finding', rule, title, quote, nth: Math.max(0, nth) };
}

/** The reference that a new note stores, by which it finds its subject again after the run has changed. */
export function anchoredTo(run: Run, subject: Subject): Pick<Note, 'target' | 'calls'> {
  const { recording } = run;
  const ledger = recording.ledger ?? plainLedger(recording, 0);
  const own = callsOfSubject(subject);
  const calls = (own.length > 0 ? own : run.calls.slice(0, 1)).map(({ index, exchange: { at } }) => ({
    key: ledger.calls[index] ?? '',
    index,
    at,
  }));
  const firstAction = { key: ledger.actions[0]?.key ?? `${recording.id}:a0`, index: null, at: null };
  return { target: targetOf(run, subject), calls: calls.length > 0 ? calls : [firstAction] };
}
