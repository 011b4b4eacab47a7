import { useEffect, useState } from 'preact/hooks';
import { NO_EDITS, planEdits } from '../../../../../src/apps/line-chat-maker/publishing/arrange.ts';
import { planRebuild } from '../../../../../src/apps/line-chat-maker/publishing/rebuild.ts';
import {
  applyShownPlan,
  nameOfEntry,
  openSite,
  type PublishPlan,
  pathsOf,
  type Site,
} from '../../../../../src/apps/line-chat-maker/publishing/site.ts';
import { recordedNames } from '../../../../../src/apps/line-chat-maker/publishing/site-files.ts';
import { wholeRecording } from '../../../../../src/apps/line-chat-maker/publishing/whole-recording.ts';
import type { Recording } from '../../../../../src/model/recording.ts';
import { importSources } from '../../../../library/import.ts';
import { Card, Tag } from '../../../../shared/components.tsx';
import { Dialog } from '../../../../shared/Dialog.tsx';
import { t } from '../../../../shared/language.ts';
import { useSessionState } from '../../../../shared/session-state.ts';
import { type ReportProgress, saving, showToast, withProgress } from '../../../../shared/toasts.tsx';
import { useAsync } from '../../../../shared/use-async.ts';
import { Arrangement } from './Arrangement.tsx';
import { canPickFolder, encodeGrid } from './folders.ts';
import { isReady, PlanView } from './PlanView.tsx';
import { SiteChoice, useSite } from './SiteChoice.tsx';

type MakePlan = (site: Site) => Promise<PublishPlan>;

function Recordings({ site, onRebuild }: { site: Site; onRebuild(): void }) {
  const { value: names = [] } = useAsync(() => recordedNames(site), [site]);
  const published = site.data.runs.map(nameOfEntry);
  const importAll = async (report: ReportProgress) => {
    const fresh = await openSite(site.folder);
    const sources = (await recordedNames(fresh)).map((name) => ({
      name: pathsOf(name).record,
      read: async () => (await fresh.folder.read(pathsOf(name).record)) ?? new Uint8Array(),
      complete: (recording: Recording) => wholeRecording(fresh, name, recording),
    }));
    return importSources(sources, report);
  };
  return (
    <Card title={t(`Recordings in record/ (${names.length})`, `record/ 裡的錄製檔（${names.length}）`)}>
      <ul class="plain row">
        {names.map((name) => (
          <li key={name}>
            {published.includes(name) ? (
              <Tag tone="good">
                {name} · {t('published', '已發布')}
              </Tag>
            ) : (
              <Tag>{name}</Tag>
            )}
          </li>
        ))}
      </ul>
      <div class="row">
        <button
          type="button"
          disabled={names.length === 0}
          onClick={() => withProgress(t('Importing…', '匯入中…'), importAll)}
        >
          {t('Import all', '全部匯入')}
        </button>
        <button type="button" onClick={onRebuild}>
          {t('Rebuild', '重建')}
        </button>
      </div>
      <p class="muted">
        {t(
          "Rebuild regenerates the site's data from these recordings. It also restores runs that the site's own build script dropped.",
          '「重建」會依這些錄製檔重新產生網站資料，並找回被網站建置腳本丟掉的跑程。',
        )}
      </p>
    </Card>
  );
}

interface ReviewProps {
  site: Site;
  make: MakePlan;
  onApply(plan: PublishPlan): void;
  onClose(): void;
}

/** Reads the folder again, because it may have changed since the page opened. */
function ReviewDialog({ site, make, onApply, onClose }: ReviewProps) {
  const plan = useAsync(async () => make(await openSite(site.folder)), [make]);
  return (
    <Dialog
      title={t('Change the site', '變更網站')}
      confirm={t('Write', '寫入')}
      ready={isReady(plan)}
      onConfirm={() => plan.value && onApply(plan.value)}
      onClose={onClose}
    >
      <PlanView plan={plan} />
    </Dialog>
  );
}

export function SitePage() {
  const chosen = useSite();
  const { site, reload } = chosen;
  const [edits, setEdits] = useSessionState('site-edits', NO_EDITS);
  const [pending, setPending] = useState<{ make: MakePlan; onWritten?(): void } | null>(null);
  // Other programs can change the folder, so read it again when this window regains the focus.
  useEffect(() => {
    addEventListener('focus', reload);
    return () => removeEventListener('focus', reload);
  }, []);
  const apply = (plan: PublishPlan) =>
    saving(async () => {
      await applyShownPlan(plan).finally(reload);
      pending?.onWritten?.();
      showToast({ text: t('Written. Commit the changes in the repo.', '已寫入。請到 repo 提交變更。') });
    });
  const reviewEdits = () => setPending({ make: (fresh) => planEdits(fresh, edits), onWritten: () => setEdits(null) });
  const reviewRebuild = () => setPending({ make: (fresh) => planRebuild(fresh, encodeGrid) });
  const close = () => {
    setPending(null);
    reload();
  };
  return (
    <>
      <h1>{t('Publishing', '發布管理')}</h1>
      {canPickFolder() ? (
        <SiteChoice chosen={chosen} />
      ) : (
        <p class="note">
          {t(
            'This browser cannot open a folder. Publish a run from its own page as a zip, and use “crew-recorder rebuild” for the rest.',
            '這個瀏覽器無法開啟資料夾。請在跑程頁面以 zip 發布，其餘請用「crew-recorder rebuild」。',
          )}
        </p>
      )}
      {site && <Arrangement site={site} edits={edits} onEdits={setEdits} onReview={reviewEdits} />}
      {site && <Recordings site={site} onRebuild={reviewRebuild} />}
      {site && pending && <ReviewDialog site={site} make={pending.make} onApply={apply} onClose={close} />}
    </>
  );
}
