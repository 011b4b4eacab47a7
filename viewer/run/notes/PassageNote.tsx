// A note on selected text. The passage is in the address, so the editor survives a reload.
import { useContext, useMemo } from 'preact/hooks';
import type { Subject } from '../../../src/analysis/overview/notes.ts';
import { occurrenceAmong, sourceOf } from '../../../src/export/showcase/passage.ts';
import { MAX_QUOTE_LENGTH } from '../../../src/model/notes.ts';
import type { Run } from '../../../src/model/run.ts';
import { t } from '../../shared/language.ts';
import { go, href, route } from '../../shared/router.ts';
import { useRun } from '../context.ts';
import { NoteActionsContext } from './actions.ts';
import { NoteEditor } from './NoteEditor.tsx';
import { draftNameOf } from './Notes.tsx';
import { selectedSource } from './source.ts';
import { noteHref, subjectName } from './wording.ts';

/** Where the selection stands, as the query of the editor's address. */
function selectedPlace(run: Run, quote: string): Record<string, string> {
  const view = route.peek().path[2] ?? 'overview';
  const source = selectedSource();
  const call = source && run.calls[source.call];
  if (!source || !call) return { view };
  const { side, row } = source;
  if (row) return { in: String(call.index), view, row };
  const nth = occurrenceAmong(sourceOf(call, side), quote, source);
  return { in: String(call.index), nth: String(nth), ...(side && { side }) };
}

function subjectIn(run: Run, query: URLSearchParams): Subject & { kind: 'passage' } {
  const field = (name: string, form: RegExp) => form.exec(query.get(name) ?? '')?.[0];
  const [index, nth] = [field('in', /^\d{1,9}$/), field('nth', /^\d{1,9}$/)];
  const [view, row] = [field('view', /^[\w-]{1,40}$/), field('row', /^[\w-]{1,40}$/)];
  const side = (['request', 'reply'] as const).find((one) => one === query.get('side'));
  return {
    kind: 'passage',
    quote: query.get('quote')?.trim() ?? '',
    call: run.calls[Number(index ?? -1)] ?? null,
    place: { ...(side && { side }), ...(nth && { nth: Number(nth) }), ...(view && { view }), ...(row && { row }) },
  };
}

export function PassageNoteLink({ text }: { text: string }) {
  const { id, run } = useRun();
  if (!useContext(NoteActionsContext)) return null;
  const quote = text.slice(0, MAX_QUOTE_LENGTH).replace(/\p{Surrogate}$/u, '');
  return (
    <a
      class="button"
      href={`${href('run', id, 'notes')}?${new URLSearchParams({ quote, ...selectedPlace(run, quote) })}`}
      onMouseDown={(event) => event.preventDefault()}
    >
      {t('Add a note', '新增筆記')}
    </a>
  );
}

export function NewPassageNote() {
  const [shown, actions] = [useRun(), useContext(NoteActionsContext)];
  const { id, run } = shown;
  const { query } = route.value;
  const subject = useMemo(() => subjectIn(run, query), [run, String(query)]);
  const { quote } = subject;
  if (!actions || !quote) return null;
  const name = draftNameOf(run, subject);
  return (
    <section class="card stack tight">
      <h3>{subjectName(shown, subject)}</h3>
      <blockquote class="note-quote">{quote}</blockquote>
      <NoteEditor
        key={name}
        name={name}
        takesFocus
        save={({ text }) => actions.add(subject, text)}
        onClose={(saved) => go(saved ? noteHref(id, saved) : href('run', id, 'notes'), true)}
      />
    </section>
  );
}
