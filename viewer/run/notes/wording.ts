// The names and addresses of notes and of what they are about.

import type { Gone, Subject } from '../../../src/analysis/overview/notes.ts';
import type { Call } from '../../../src/model/call.ts';
import { type Run, roleOfCall } from '../../../src/model/run.ts';
import type { RunTab } from '../../shared/app-views.ts';
import { joined } from '../../shared/format.ts';
import { withFind } from '../../shared/highlights.tsx';
import { t, tr } from '../../shared/language.ts';
import { href } from '../../shared/router.ts';
import { callName } from '../CallLine.tsx';
import type { ShownRun } from '../context.ts';
import { callHref } from '../context.ts';
import { findingHref } from '../FindingLink.tsx';
import { graphOf } from '../map/graph.ts';
import { arrowHref, traceHref } from '../map/wording.ts';

export const noteHref = (id: string, noteId: string): string => href('run', id, 'notes', noteId);

/** The app's view in which a passage was selected. */
export const tabOf = ({ views }: ShownRun, { place }: Subject & { kind: 'passage' }): RunTab | undefined =>
  views.groups.flatMap(({ tabs }) => tabs).find(({ id }) => id === place?.view);

function nameOfCall(run: Run, call: Call): string {
  const role = roleOfCall(run, call);
  return joined(callName(call), role && tr(role.name));
}

export function subjectName(shown: ShownRun, subject: Subject | Gone): string {
  const { run } = shown;
  switch (subject.kind) {
    case 'run':
      return t('The whole run', '整次跑程');
    case 'call':
      return nameOfCall(run, subject.call);
    case 'handoff':
      return `${t('Hand-off: ', '交接：')}${nameOfCall(run, subject.from)} → ${nameOfCall(run, subject.to)}`;
    case 'finding':
      return `${t('Finding: ', '發現：')}${tr(subject.finding.title)}`;
    case 'passage': {
      const tab = tabOf(shown, subject);
      const where = tab ? tr(tab.name) : subject.call && nameOfCall(run, subject.call);
      return where ? t('Passage: ', '段落：') + where : t('Passage', '段落');
    }
    case 'gone':
      return subject.call ? nameOfCall(run, subject.call) : t('The whole run', '整次跑程');
  }
}

/** Enough of a passage's first line to scroll to. */
const OPENING = /^.{1,60}/u;

export function subjectHref(shown: ShownRun, subject: Subject | Gone): string {
  const { id, run } = shown;
  switch (subject.kind) {
    case 'finding':
      return findingHref(id, subject.finding);
    case 'handoff': {
      const isIt = ({ from, to }: { from: Call; to: Call }) => from === subject.from && to === subject.to;
      const arrow = graphOf(run).arrows.find(({ deliveries }) => deliveries.some(isIt));
      return arrow ? arrowHref(id, arrow, arrow.deliveries.findIndex(isIt) + 1) : callHref(id, subject.to);
    }
    case 'passage': {
      const { call, quote, place: { view, row } = {} } = subject;
      const [rows, opening] = [tabOf(shown, subject)?.rows, OPENING.exec(quote)?.[0] ?? ''];
      if (view && rows && call && row) return `${href('run', id, view, ...rows.pathOf(run, call))}?row=${row}`;
      if (call) return withFind(callHref(id, call), opening);
      return view ? withFind(href('run', id, view), opening) : traceHref(id, quote);
    }
    default:
      return subject.kind !== 'run' && subject.call ? callHref(id, subject.call) : href('run', id, 'overview');
  }
}
