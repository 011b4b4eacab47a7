import { signal } from '@preact/signals';
import { useState } from 'preact/hooks';
import { explain } from '../../src/util/text.ts';
import { t, tr } from './language.ts';

interface Toast {
  text: string;
  isError?: boolean;
  undo?(): unknown;
  /** A later toast on the same topic replaces this one. By default, only one with the same text and no Undo does. */
  topic?: string;
  /** Set while the work is in progress. */
  progress?: { done: number; total: number };
}

const toasts = signal(new Map<symbol, Toast>());
const SHOWN_MS = 6000;
const SHOWN_WITH_UNDO_MS = 20_000;
const MAX_NOTICES = 3;

function put(id: symbol, toast: Toast | null): void {
  const next = new Map(toasts.value);
  if (toast) next.set(id, toast);
  else next.delete(id);
  toasts.value = next;
}

const topicOf = (toast: Toast): unknown => toast.topic ?? toast.undo ?? toast.text;

/** A toast that the user is pointing at, or has tabbed into, stays. */
function closeAfter(id: symbol, ms: number): void {
  setTimeout(
    () => (document.querySelector('.toasts:is(:hover, :focus-within)') ? closeAfter(id, ms) : put(id, null)),
    ms,
  );
}

/** An error stays until it is closed. Any other toast closes by itself, or when newer ones push it out. */
export function showToast(toast: Toast): void {
  const id = Symbol();
  for (const [older, shown] of toasts.value) if (topicOf(shown) === topicOf(toast)) put(older, null);
  put(id, toast);
  const notices = [...toasts.value].filter(([, { isError, progress }]) => !isError && !progress);
  for (const [older] of notices.slice(0, -MAX_NOTICES)) put(older, null);
  if (!toast.isError) closeAfter(id, toast.undo ? SHOWN_WITH_UNDO_MS : SHOWN_MS);
}

export type ReportProgress = (done: number, total: number) => void;

/** Runs what a user asked for, showing its progress and any failure. */
export async function withProgress(text: string, work: (report: ReportProgress) => Promise<unknown>): Promise<void> {
  const id = Symbol();
  const report: ReportProgress = (done, total) => put(id, { text, progress: { done, total } });
  const slow = setTimeout(() => toasts.value.has(id) || report(0, 0), 200);
  try {
    await work(report);
  } catch (error) {
    showToast({ text: tr(explain(error)), isError: true });
  } finally {
    clearTimeout(slow);
    put(id, null);
  }
}

export const saving = (work: () => Promise<unknown>): Promise<void> => withProgress(t('Saving…', '儲存中…'), work);

const bringIntoView = (note: HTMLElement | null) => note?.scrollIntoView({ block: 'nearest' });

/**
 * Shows the errors raised since it was mounted. A modal dialog needs this, because it dims the toasts and hides them
 * from screen readers.
 */
export function NewErrors() {
  const [older] = useState(() => toasts.peek());
  return [...toasts.value]
    .filter(([id, { isError }]) => isError && !older.has(id))
    .map(([id, { text }]) => (
      <p key={id} ref={bringIntoView} class="note error" role="alert">
        {text}
      </p>
    ));
}

export function Toasts() {
  return (
    <div class="toasts" role="status">
      {[...toasts.value].map(([id, { text, isError, undo, progress }]) => (
        <div key={id} class={isError ? 'card row error' : 'card row'}>
          <span class="grow">{text}</span>
          {progress && (
            <progress aria-label={text} {...(progress.total > 0 && { value: progress.done, max: progress.total })} />
          )}
          {undo && (
            <button
              type="button"
              onClick={() => withProgress(t('Undoing…', '復原中…'), async () => undo()).then(() => put(id, null))}
            >
              {t('Undo', '復原')}
            </button>
          )}
          {!progress && (
            <button type="button" onClick={() => put(id, null)}>
              {t('Close', '關閉')}
            </button>
          )}
        </div>
      ))}
    </div>
  );
}
