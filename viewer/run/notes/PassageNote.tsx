// A note on selected text. The address holds the passage, so the editor outlasts a reload.
import { useContext, useMemo } from 'preact/hooks';
import { traceText } from '../../../src/analysis/handoffs/index.ts';
import type { Subject } from '../../../src/analysis/notes.ts';
import { MAX_QUOTE_LENGTH } from '../../../src/core/recording/notes.ts';
import { t } from '../../shared/language.ts';
import { go, href, route } from '../../shared/router.ts';
import { useRun } from '../context.ts';
import { NoteActionsContext } from './actions.ts';
import { NoteEditor } from './NoteEditor.tsx';
import { draftNameOf } from './Notes.tsx';
import { noteHref, subjectName } from './wording.ts';

/** The call that the selection is in, where it is in a call's view. */
const selectedCall = (): string | undefined =>
  getSelection()?.anchorNode?.parentElement?.closest<HTMLElement>('[data-call]')?.dataset.call;

export function PassageOffer({ text }: { text: string }) {
  const { id } = useRun();
  if (!useContext(NoteActionsContext)) return null;
  const call = selectedCall();
  const quote = text.slice(0, MAX_QUOTE_LENGTH).replace(/\p{Surrogate}$/u, '');
  return (
    <a
      class="button"
      href={`${href('run', id, 'notes')}?${new URLSearchParams({ quote, ...(call && { in: call }) })}`}
      onMouseDown={(event) => event.preventDefault()}
    >
      {t('Add a note', '新增筆記')}
    </a>
  );
}

/** Text that was selected outside a call's view belongs to the call where it first appears, if any. */
export function NewPassageNote() {
  const [{ id, run }, actions] = [useRun(), useContext(NoteActionsContext)];
  const { query } = route.value;
  const [quote, index] = [query.get('quote')?.trim() ?? '', query.get('in')];
  const subject = useMemo(
    (): Subject => ({
      kind: 'passage',
      quote,
      call: run.calls[Number(index ?? -1)] ?? traceText(run, quote)[0]?.call ?? null,
    }),
    [run, quote, index],
  );
  if (!actions || !quote) return null;
  const name = draftNameOf(run, subject);
  return (
    <section class="card stack tight">
      <h3>{subjectName(run, subject)}</h3>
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
