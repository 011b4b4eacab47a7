import { useState } from 'preact/hooks';
import { digest } from '../../../src/core/digest.ts';
import { planRebuild } from '../../../src/publish/rebuild.ts';
import { applyPlan, nameOfEntry, type Plan, pathsOf, type Site } from '../../../src/publish/site.ts';
import { originalGrid, recordedNames } from '../../../src/publish/site-files.ts';
import { useAsync } from '../../shared/hooks.ts';
import { t } from '../../shared/language.ts';
import { Card, Tag } from '../../shared/parts.tsx';
import { Dialog } from '../Dialog.tsx';
import { importSources } from '../import.ts';
import { saving } from '../run-actions.ts';
import { attempt, tell } from '../toasts.tsx';
import { Arrangement } from './Arrangement.tsx';
import { canPickFolder, encodeGrid } from './folders.ts';
import { isReady, PlanView } from './PlanView.tsx';
import { SiteChoice, useSite } from './SiteChoice.tsx';

type MakePlan = () => Promise<Plan>;

function Recordings({ site, review }: { site: Site; review(plan: MakePlan): void }) {
  const { value: names = [] } = useAsync(() => recordedNames(site), [site]);
  const published = site.data.runs.map(nameOfEntry);
  const sources = names.map((name) => {
    const { record } = pathsOf(name);
    return {
      name: record,
      read: async () => (await site.folder.read(record)) ?? new Uint8Array(),
      picture: () => originalGrid(site, name),
    };
  });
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
          onClick={() => attempt(t('Importing…', '匯入中…'), (report) => importSources(sources, report))}
        >
          {t('Import all', '全部匯入')}
        </button>
        <button type="button" onClick={() => review(() => planRebuild(site, encodeGrid))}>
          {t('Rebuild', '重建')}
        </button>
      </div>
      <p class="muted">
        {t(
          "Rebuild makes the site's data again from these, and brings back runs that the site's own build script dropped.",
          '「重建」會依這些錄製檔重新產生網站資料，並找回被網站建置腳本丟掉的跑程。',
        )}
      </p>
    </Card>
  );
}

function ReviewDialog({ make, onApply, onClose }: { make: MakePlan; onApply(plan: Plan): void; onClose(): void }) {
  const plan = useAsync(make, [make]);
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
  const { site } = chosen;
  const [pending, setPending] = useState<{ make: MakePlan } | null>(null);
  const review = (make: MakePlan) => setPending({ make });
  const apply = (plan: Plan) =>
    saving(() =>
      chosen.change(() =>
        applyPlan(plan).then(() =>
          tell({ text: t('Written. Commit the changes in the repo.', '已寫入。請到 repo 提交變更。') }),
        ),
      ),
    );
  return (
    <>
      <h1>{t('The site', '網站')}</h1>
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
      {site && <Arrangement key={digest([site.source])} site={site} review={review} />}
      {site && <Recordings site={site} review={review} />}
      {pending && <ReviewDialog make={pending.make} onApply={apply} onClose={() => setPending(null)} />}
    </>
  );
}
