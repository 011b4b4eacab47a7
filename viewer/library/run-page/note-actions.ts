import { anchoredTo } from '../../../src/analysis/overview/notes.ts';
import { store } from '../../../src/extension/store.ts';
import { keyMask } from '../../../src/masking/key-mask.ts';
import type { Run } from '../../../src/model/run.ts';
import { addNote, deleteNote, editNote, moveNote } from '../../../src/store/notes.ts';
import type { NoteRow } from '../../../src/store/rows.ts';
import type { NoteActions } from '../../run/notes/actions.ts';
import { t } from '../../shared/language.ts';
import { tell } from '../../shared/toasts.tsx';
import { saving } from './run-actions.ts';

async function savingNote(typed: string, write: () => Promise<NoteRow>): Promise<string | null> {
  let id: string | null = null;
  await saving(async () => {
    const row = await write();
    id = row.key;
    if (row.text !== typed.trimEnd())
      tell({ text: t('The note held what looks like a key, which was masked.', '筆記裡有疑似金鑰的內容，已經遮蔽。') });
  });
  return id;
}

export const noteActionsFor = (run: Run): NoteActions => ({
  add: (subject, text) =>
    savingNote(text, () => addNote(store, run.recording.id, { text, ...anchoredTo(run, subject) })),
  async edit(note, text, seenAt) {
    const id = await savingNote(text, () => editNote(store, note.id, { ...note, text }, seenAt));
    if (id && id !== note.id)
      tell({
        text: t(
          'The note was changed while you were editing it. Both versions are kept.',
          '你編輯時這則筆記已被改過，兩個版本都保留了。',
        ),
      });
    return id;
  },
  mask: (text) => keyMask().text(text),
  remove: ({ id }) =>
    saving(async () => tell({ text: t('Note deleted.', '已刪除筆記。'), undo: await deleteNote(store, id) })),
  move: ({ id }, by) => saving(() => moveNote(store, id, by)),
});
