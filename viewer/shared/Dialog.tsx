import type { ComponentChildren } from 'preact';
import { useId, useLayoutEffect, useRef } from 'preact/hooks';
import type { Run } from '../../src/model/run.ts';
import { t } from './language.ts';
import { NewErrors } from './toasts.tsx';

export interface RunDialogProps {
  run: Run;
  onClose(): void;
}

interface Props {
  title: string;
  confirm: string;
  ready?: boolean;
  /**
   * Set for an action that cannot be undone. The focus starts on Cancel, so that pressing Enter twice deletes nothing.
   */
  isFinal?: boolean;
  onConfirm(): unknown;
  onClose(): void;
  children: ComponentChildren;
}

/** A modal form. It closes before `onConfirm` runs, so that the outcome shows on the page behind. */
export function Dialog({ title, confirm, ready = true, isFinal, onConfirm, onClose, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const cancel = useRef<HTMLButtonElement>(null);
  const titleId = useId();
  useLayoutEffect(() => dialog.current?.showModal(), []);
  // While the fields are loading, Cancel is the only control and gets the focus. Move it to the first field once they
  // appear.
  useLayoutEffect(() => {
    if (isFinal) cancel.current?.focus();
    else if (ready && document.activeElement === cancel.current)
      dialog.current?.querySelector<HTMLElement>('input, select, button')?.focus();
  }, [ready]);
  return (
    <dialog ref={dialog} aria-labelledby={titleId} onClose={onClose}>
      <form method="dialog" class="stack" onSubmit={onConfirm}>
        <h2 id={titleId}>{title}</h2>
        {children}
        <NewErrors />
        <div class="row">
          <button type="submit" class={isFinal ? 'danger' : 'primary'} disabled={!ready}>
            {confirm}
          </button>
          <button type="button" ref={cancel} onClick={() => dialog.current?.close()}>
            {t('Cancel', '取消')}
          </button>
        </div>
      </form>
    </dialog>
  );
}
