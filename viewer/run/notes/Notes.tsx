// The notes on one thing, shown beside it.
import type { RenderableProps } from 'preact';
import { useContext, useRef } from 'preact/hooks';
import { anchoredTo, notesOn, type PlacedNote, type Subject } from '../../../src/analysis/overview/notes.ts';
import type { Note } from '../../../src/model/notes.ts';
import type { Run } from '../../../src/model/run.ts';
import { digest } from '../../../src/util/digest.ts';
import { t, tr } from '../../shared/language.ts';
import { ModelText } from '../../shared/ModelText.tsx';
import { sessionValue } from '../../shared/session-state.ts';
import { useRun } from '../context.ts';
import { NoteActionsContext } from './actions.ts';
import { NoteEditor, openDraft } from './NoteEditor.tsx';

/**
 * A draft is named by its subject's stable keys, so that it stays with the subject when a split or merge renumbers the
 * calls.
 */
export const draftNameOf = (run: Run, subject: Subject): string => {
  const { target, calls } = anchoredTo(run, subject);
  return `new note ${digest([JSON.stringify(target), ...calls.map(({ key }) => key)], 16)}`;
};

export const editNameOf = ({ id }: Note): string => `note ${id}`;

/** One note, with its editor. `children` are more buttons. */
export function NoteBody({ placed: { note, subject }, children }: RenderableProps<{ placed: PlacedNote }>) {
  const actions = useContext(NoteActionsContext);
  const opener = useRef<HTMLButtonElement>(null);
  const name = editNameOf(note);
  const isEditing = actions && sessionValue(name) !== null;
  return (
    <>
      {subject.kind === 'gone' && <p class="note warning">{tr(subject.why)}</p>}
      {note.target.kind === 'passage' && <blockquote class="note-quote">{note.target.quote}</blockquote>}
      {isEditing ? (
        <NoteEditor
          name={name}
          save={({ text, seenAt }) => actions.edit(note, text, seenAt)}
          onClose={() => requestAnimationFrame(() => opener.current?.focus())}
        />
      ) : (
        <div class="note-text">
          <ModelText text={note.text} />
        </div>
      )}
      {actions && !isEditing && (
        <div class="row note-buttons">
          <button
            ref={opener}
            type="button"
            class="quiet"
            onClick={() => openDraft(name, { text: note.text, seenAt: note.changedAt, target: note.target })}
          >
            {t('Edit note', '編輯筆記')}
          </button>
          <button type="button" class="quiet danger" onClick={() => actions.remove(note)}>
            {t('Delete note', '刪除筆記')}
          </button>
          {children}
        </div>
      )}
    </>
  );
}

/** The button that adds a note, or the editor that it opened. */
export function AddNote({ subject, label }: { subject: Subject; label?: string | undefined }) {
  const [{ run }, actions] = [useRun(), useContext(NoteActionsContext)];
  const opener = useRef<HTMLButtonElement>(null);
  if (!actions) return null;
  const name = draftNameOf(run, subject);
  return sessionValue(name) === null ? (
    <button ref={opener} type="button" class="quiet add-note" onClick={() => openDraft(name)}>
      {label ?? t('Add a note', '新增筆記')}
    </button>
  ) : (
    <NoteEditor
      key={name}
      name={name}
      save={({ text }) => actions.add(subject, text)}
      onClose={() => requestAnimationFrame(() => opener.current?.focus())}
    />
  );
}

export function Notes({ subject, label }: { subject: Subject; label?: string }) {
  const notes = notesOn(useRun().run, subject);
  if (!useContext(NoteActionsContext) && notes.length === 0) return null;
  return (
    <div class="notes">
      {notes.map((placed) => (
        <div key={placed.note.id} class="own-note" role="note">
          <NoteBody placed={placed} />
        </div>
      ))}
      <AddNote subject={subject} label={label} />
    </div>
  );
}
