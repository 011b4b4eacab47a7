import { source } from '../../host/host.ts';
import { Dialog, type RunDialogProps } from '../../shared/Dialog.tsx';
import { Field } from '../../shared/Field.tsx';
import { t } from '../../shared/language.ts';
import { useSessionState } from '../../shared/session-state.ts';
import { saving } from '../../shared/toasts.tsx';

export function RenameDialog({ run: { recording }, onClose }: RunDialogProps) {
  const [name, setName] = useSessionState(`rename ${recording.id}`, recording.name);
  const save = () => source.save(recording.id, { name: name.trim() });
  // The typed name survives a reload, and is discarded when the dialog closes.
  function close() {
    setName(null);
    onClose();
  }
  return (
    <Dialog title={t('Rename', '重新命名')} confirm={t('Save', '儲存')} onClose={close} onConfirm={() => saving(save)}>
      <Field label={t('Name', '名稱')} value={name} onValue={setName} />
    </Dialog>
  );
}
