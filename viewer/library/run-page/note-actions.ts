import { anchoredTo } from '../../../src/analysis/overview/notes.ts';
import { keyMask } from '../../../src/masking/key-mask.ts';
import type { Run } from '../../../src/model/run.ts';
import { source } from '../../host/host.ts';
import type { SavedNote } from '../../host/source.ts';
import type { NoteActions } from '../../run/notes/actions.ts';
import { t } from '../../shared/language.ts';
import { saving, showToast } from '../../shared/toasts.tsx';

async function savingNote(typed: string, write: () => Promise<SavedNote>): Promise<string | null> {
  let id: string | null = null;
  await saving(async () => {
    const saved = await write();
    id = saved.id;
    if (saved.text !== typed.trimEnd())
      showToast({
        text: t('The note held what looks like a key, which was masked.', '筆記裡有疑似金鑰的內容，已經遮蔽。'),
      });
  });
  return id;
}

export const noteActionsFor = (run: Run): NoteActions => ({
  add: (subject, text) =>
    savingNote(text, () => source.notes.add(run.recording.id, { text, ...anchoredTo(run, subject) })),
  async edit(note, text, seenAt) {
    const id = await savingNote(text, () => source.notes.edit(run.recording.id, note.id, { ...note, text }, seenAt));
    if (id && id !== note.id)
      showToast({
        text: t(
          'The note was changed while you were editing it. Both versions are kept.',
          '你編輯時這則筆記已被改過，兩個版本都保留了。',
        ),
      });
    return id;
  },
  mask: (text) => keyMask().text(text),
  remove: ({ id }) =>
    saving(async () =>
      showToast({ text: t('Note deleted.', '已刪除筆記。'), undo: await source.notes.delete(run.recording.id, id) }),
    ),
  move: ({ id }, by) => saving(() => source.notes.move(run.recording.id, id, by)),
});
