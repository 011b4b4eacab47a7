import { useRunPicker } from '../../run/RunPicker.tsx';
import { Dialog, type RunDialogProps } from '../../shared/Dialog.tsx';
import { t } from '../../shared/language.ts';
import { go, href } from '../../shared/router.ts';

export function CompareDialog({ run, onClose }: RunDialogProps) {
  const { id } = run.recording;
  const { otherId = '', picker } = useRunPicker(id);
  return (
    <Dialog
      title={t('Compare two runs', '比較兩次跑程')}
      confirm={t('Compare', '比較')}
      ready={otherId !== ''}
      onConfirm={() => go(href('compare', id, otherId))}
      onClose={onClose}
    >
      {picker}
    </Dialog>
  );
}
