import { useContext, useEffect, useRef } from 'preact/hooks';
import { notesOf, type PlacedNote } from '../../../src/analysis/overview/notes.ts';
import { say } from '../../../src/util/text.ts';
import type { RunTab, ViewProps } from '../../shared/app-views.ts';
import { dateTime } from '../../shared/format.ts';
import { t } from '../../shared/language.ts';
import { sessionValue } from '../../shared/session-state.ts';
import { useRun } from '../context.ts';
import { NoteActionsContext } from './actions.ts';
import { NoteEditor } from './NoteEditor.tsx';
import { AddNote, editNameOf, NoteBody } from './Notes.tsx';
import { NewPassageNote } from './PassageNote.tsx';
import { subjectHref, subjectName } from './wording.ts';

interface StopProps {
  placed: PlacedNote;
  position: number;
  total: number;
  isWanted: boolean;
}

function Stop({ placed, position, total, isWanted }: StopProps) {
  const [shown, actions] = [useRun(), useContext(NoteActionsContext)];
  const { note, subject } = placed;
  const item = useRef<HTMLLIElement>(null);
  const pressed = useRef<HTMLElement | null>(null);
  useEffect(() => {
    // Wait a frame, until the router has scrolled the page to the top.
    if (isWanted) requestAnimationFrame(() => item.current?.focus());
  }, [isWanted]);
  // An element that is moved in the page loses the focus.
  useEffect(() => {
    pressed.current?.focus();
    pressed.current = null;
  }, [position]);
  const mover = (by: -1 | 1, label: string) => {
    const canMove = position + by >= 0 && position + by < total;
    function move({ currentTarget }: { currentTarget: HTMLElement }) {
      if (!canMove) return;
      pressed.current = currentTarget;
      actions?.move(note, by);
    }
    return (
      <button type="button" class="quiet" aria-disabled={!canMove} onClick={move}>
        {label}
      </button>
    );
  };
  return (
    <li ref={item} class="card stack tight" tabIndex={-1} aria-current={isWanted || undefined}>
      <div class="row">
        <span class="tag">{position + 1}</span>
        <a class="grow" href={subjectHref(shown, subject)}>
          {subjectName(shown, subject)}
        </a>
        {note.changedAt > 0 && <span class="muted">{dateTime(note.changedAt)}</span>}
      </div>
      <NoteBody placed={placed}>
        {total > 1 && mover(-1, t('Move up', '上移'))}
        {total > 1 && mover(1, t('Move down', '下移'))}
      </NoteBody>
    </li>
  );
}

/** What was typed into a note that another tab has since deleted. Saving brings the note back. */
function OrphanedEdits() {
  const [{ notes = [] }, actions] = [useRun().run.recording, useContext(NoteActionsContext)];
  if (!actions) return null;
  return notes
    .filter((note) => !note.text && sessionValue(editNameOf(note)) !== null)
    .map((note) => (
      <section key={note.id} class="card stack tight">
        <p class="note warning">
          {t('This note was deleted while you were editing it.', '你編輯時這則筆記已被刪除。')}
        </p>
        <NoteEditor
          name={editNameOf(note)}
          save={({ text, seenAt, target = note.target }) => actions.edit({ ...note, target }, text, seenAt)}
        />
      </section>
    ));
}

function NotesView({ item }: ViewProps) {
  const notes = notesOf(useRun().run);
  const canWrite = useContext(NoteActionsContext) !== null;
  return (
    <div class="stack note-list">
      <h2>{t('Notes', '筆記')}</h2>
      <NewPassageNote />
      <OrphanedEdits />
      {notes.length === 0 && <p>{t('This run has no notes.', '這次跑程沒有筆記。')}</p>}
      {canWrite && (
        <p class="muted">
          {t(
            'Add a note to a call, a hand-off or a finding, or select any text to add one. A standalone page shows the notes as a guided tour, in this order.',
            '可以替呼叫、交接或發現新增筆記，也可以選取任何文字來寫。獨立網頁會照這個順序，把筆記做成導覽。',
          )}
        </p>
      )}
      {notes.length > 0 && (
        <ol class="plain stack">
          {notes.map((placed, position) => (
            <Stop
              key={placed.note.id}
              {...{ placed, position }}
              total={notes.length}
              isWanted={placed.note.id === item}
            />
          ))}
        </ol>
      )}
      <AddNote subject={{ kind: 'run' }} label={t('Add a note on the run', '替這次跑程新增筆記')} />
    </div>
  );
}

export const NOTES: RunTab = { id: 'notes', name: say('Notes', '筆記'), View: NotesView };
