import { useContext, useEffect, useRef, useState } from 'preact/hooks';
import type { NoteTarget } from '../../../src/model/notes.ts';
import { t } from '../../shared/language.ts';
import { sessionValue, setSessionValue } from '../../shared/session-state.ts';
import { NoteActionsContext } from './actions.ts';

/** A note that is being written. It stays in session state until it is saved or cancelled. */
export interface NoteDraft {
  text: string;
  /** The note's `changedAt` when editing began. */
  seenAt: number;
  /** A copy of the note's target, because deleting the note in another tab erases the original. */
  target?: NoteTarget;
}

/**
 * The name of the draft that the user has just opened, which takes the focus. A draft restored by a reload does not.
 */
let opened = '';

export function openDraft(name: string, draft: NoteDraft = { text: '', seenAt: 0 }): void {
  opened = name;
  setSessionValue(name, draft);
}

interface Props {
  name: string;
  takesFocus?: boolean;
  save(draft: NoteDraft): Promise<string | null>;
  /** Called with the saved note's id, or with null after Cancel. */
  onClose?(id: string | null): void;
}

export function NoteEditor({ name, takesFocus = false, save, onClose }: Props) {
  const [draft, setDraft] = useState(sessionValue<NoteDraft>(name) ?? { text: '', seenAt: 0 });
  const actions = useContext(NoteActionsContext);
  const [isSaving, setSaving] = useState(false);
  const field = useRef<HTMLTextAreaElement>(null);
  useEffect(() => {
    if (takesFocus || opened === name) field.current?.focus();
    opened = '';
  }, []);
  const canSave = !isSaving && draft.text.trim() !== '';

  function type(text: string) {
    setDraft({ ...draft, text });
    // The browser may write session state to disk, so keys are masked first.
    setSessionValue(name, { ...draft, text: actions?.mask(text) ?? '' });
  }
  function close(id: string | null) {
    setSessionValue(name, null);
    onClose?.(id);
  }
  async function submit(event: Event) {
    event.preventDefault();
    if (!canSave) return;
    setSaving(true);
    const id = await save(draft);
    setSaving(false);
    if (id) close(id);
  }
  return (
    <form class="stack tight note-editor" onSubmit={submit}>
      <label>
        <span class="muted">{t('Note, in Markdown', '筆記（可用 Markdown）')}</span>
        <textarea
          ref={field}
          rows={4}
          value={draft.text}
          onInput={({ currentTarget }) => type(currentTarget.value)}
          onKeyDown={(event) => event.key === 'Enter' && (event.ctrlKey || event.metaKey) && submit(event)}
        />
      </label>
      <div class="row">
        <button type="submit" class="primary" disabled={!canSave} aria-keyshortcuts="Control+Enter Meta+Enter">
          {t('Save note', '儲存筆記')}
        </button>
        <button type="button" onClick={() => close(null)}>
          {t('Cancel', '取消')}
        </button>
      </div>
    </form>
  );
}
