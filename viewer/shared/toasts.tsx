import { signal } from '@preact/signals';
import { useState } from 'preact/hooks';
import { explain } from '../../src/util/text.ts';
import { t, tr } from './language.ts';

interface Toast {
  text: string;
  isError?: boolean;
  undo?(): unknown;
  /** For work that is still going on. */
  progress?: { done: number; total: number };
}

const toasts = signal(new Map<symbol, Toast>());
const SHOWN_MS = 6000;

function put(id: symbol, toast: Toast | null): void {
  const next = new Map(toasts.value);
  if (toast) next.set(id, toast);
  else next.delete(id);
  toasts.value = next;
}

/** An error, or something that can be undone, stays until it is closed. */
export function showToast(toast: Toast): void {
  const id = Symbol();
  put(id, toast);
  if (!toast.isError && !toast.undo) setTimeout(() => put(id, null), SHOWN_MS);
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

/** The errors raised since it was drawn, for a modal dialog, which dims the toasts and hides them from screen readers. */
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
