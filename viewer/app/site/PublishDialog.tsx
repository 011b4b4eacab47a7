import { useState } from 'preact/hooks';
import { asString } from '../../../src/core/json.ts';
import { shortName } from '../../../src/core/recording/names.ts';
import { mainBatch } from '../../../src/line-chat-maker/pictures.ts';
import { planPublish } from '../../../src/publish/publish.ts';
import { nameOfEntry } from '../../../src/publish/site.ts';
import { pause, useAsync } from '../../shared/hooks.ts';
import { t } from '../../shared/language.ts';
import { FileButton } from '../../shared/parts.tsx';
import { Dialog, type RunDialogProps } from '../Dialog.tsx';
import { Field } from '../Field.tsx';

import { supplyPicture } from '../run-actions.ts';
import { deliver } from './deliver.ts';
import { encodeGrid } from './folders.ts';
import { isReady, PlanView } from './PlanView.tsx';
import { SiteChoice, useSite } from './SiteChoice.tsx';

export function PublishDialog({ run, onClose }: RunDialogProps) {
  const chosen = useSite();
  const { site, asZip } = chosen;
  const [name, setName] = useState(shortName(run.recording));
  const [typed, setTyped] = useState<{ label?: string; why?: string }>({});
  const previous = site?.data.runs.find((entry) => nameOfEntry(entry) === name);
  const label = typed.label ?? (asString(previous?.label) || run.recording.topic);
  const why = typed.why ?? asString(previous?.why);
  const plan = useAsync(
    async (signal) => site && pause(300, signal).then(() => planPublish(site, run, { name, label, why }, encodeGrid)),
    [site, run, name, label, why],
  );
  const batch = mainBatch(run.pictures);

  const publish = () => plan.value && deliver(plan.value, asZip, name);

  return (
    <Dialog
      title={t('Publish to the site', '發布到網站')}
      confirm={asZip ? t('Download zip', '下載 zip') : t('Publish', '發布')}
      ready={isReady(plan)}
      onConfirm={publish}
      onClose={onClose}
    >
      <Field label={t('Name, for its files', '名稱（用於檔名）')} value={name} onValue={setName} />
      <Field
        label={t('Label, on its button', '標籤（按鈕上的文字）')}
        value={label}
        onValue={(value) => setTyped({ ...typed, label: value })}
      />
      <Field
        label={t('Why: what to look at in this run', '看點：這一次要看什麼')}
        rows={2}
        value={why}
        onValue={(value) => setTyped({ ...typed, why: value })}
      />
      {batch && !batch.picture && (
        <FileButton
          label={t('Supply the picture', '補上圖片')}
          accept="image/*"
          onFiles={([file]) => file && supplyPicture(run.recording.id, file)}
        />
      )}
      <SiteChoice chosen={chosen} />
      {site && <PlanView plan={plan} />}
    </Dialog>
  );
}
