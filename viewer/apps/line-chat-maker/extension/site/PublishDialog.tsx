import { mainBatch } from '../../../../../src/apps/line-chat-maker/analysis/pictures/orders.ts';
import { asAppRun } from '../../../../../src/apps/line-chat-maker/analysis/run.ts';
import { copiesOnSite } from '../../../../../src/apps/line-chat-maker/publishing/copies.ts';
import { filledIn, type Publication, planPublish } from '../../../../../src/apps/line-chat-maker/publishing/publish.ts';
import { madePublic } from '../../../../../src/export/private-mask.ts';
import { untilExportable } from '../../../../host/host.ts';
import { loadRun } from '../../../../host/load-run.ts';
import { supplyPicture } from '../../../../library/run-page/run-actions.ts';
import { FileButton } from '../../../../shared/components.tsx';
import { Dialog, type RunDialogProps } from '../../../../shared/Dialog.tsx';
import { Field } from '../../../../shared/Field.tsx';
import { t } from '../../../../shared/language.ts';
import { useSessionState } from '../../../../shared/session-state.ts';
import { debounce, useAsync } from '../../../../shared/use-async.ts';
import { publishPlan } from './deliver.ts';
import { encodeGrid } from './folders.ts';
import { isReady, PlanView } from './PlanView.tsx';
import { SiteChoice, useSite } from './SiteChoice.tsx';

export function PublishDialog({ run: shown, onClose }: RunDialogProps) {
  const run = asAppRun(shown);
  const chosen = useSite();
  const { site, asZip } = chosen;
  const [typed, setTyped] = useSessionState<Publication>(`publish:${run.recording.id}`, {});
  const { value: copies = [] } = useAsync(async () => (site ? copiesOnSite(site, madePublic(run)) : []), [site, run]);
  const { name, label, why } = filledIn(typed, run, copies);
  const isPublished = copies.some((copy) => copy.entry && copy.name === name);
  // The run on the page can be a moment behind the tab that records it.
  const stored = useAsync(
    () =>
      untilExportable()
        .then(() => loadRun(run.recording.id))
        .then(asAppRun),
    [run],
  );
  const latest = stored.loading ? undefined : stored.value;
  const plan = useAsync(
    async (signal) =>
      site && latest ? debounce(300, signal).then(() => planPublish(site, latest, typed, encodeGrid)) : null,
    [site, latest, typed],
  );
  const batch = mainBatch(run.pictures);

  const publish = () => plan.value && publishPlan(plan.value, asZip, name, () => setTyped(null));

  return (
    <Dialog
      title={t('Publish to the site', '發布到網站')}
      confirm={asZip ? t('Download zip', '下載 zip') : t('Publish', '發布')}
      ready={isReady(plan)}
      onConfirm={publish}
      onClose={onClose}
    >
      {isPublished && (
        <p class="note">
          {t(
            `This run is published as “${name}”. Publishing updates it.`,
            `這次跑程已用「${name}」發布，再次發布會更新它。`,
          )}
        </p>
      )}
      <Field
        label={t('Name (used in file names)', '名稱（用於檔名）')}
        value={name}
        onValue={(value) => setTyped({ ...typed, name: value })}
      />
      <Field
        label={t('Label (the text of this run’s button)', '標籤（按鈕上的文字）')}
        value={label}
        onValue={(value) => setTyped({ ...typed, label: value })}
      />
      <Field
        label={t('What to look at in this run', '看點：這一次要看什麼')}
        rows={2}
        value={why}
        onValue={(value) => setTyped({ ...typed, why: value })}
      />
      {batch && !batch.picture && (
        <div class="row">
          <p class="muted grow roomy">{t('The recording lacks this run’s picture.', '錄製檔裡沒有這次跑程的圖片。')}</p>
          <FileButton
            label={t('Supply the picture', '補上圖片')}
            accept="image/*"
            onFiles={([file]) => file && supplyPicture(run.recording.id, file)}
          />
        </div>
      )}
      <SiteChoice chosen={chosen} />
      {site && <PlanView plan={latest ? plan : { ...stored, value: null }} />}
    </Dialog>
  );
}
