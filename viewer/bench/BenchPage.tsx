import { useMemo, useState } from 'preact/hooks';
import { type Bench, isRerun, type JudgeBench } from '../../src/experiments/bench.ts';
import { expectationHint, progressOf } from '../../src/experiments/progress.ts';
import { GROUPS, judgedTrials, writeBench } from '../../src/experiments/results.ts';
import { slug } from '../../src/model/recording-names.ts';
import { say, type Text } from '../../src/util/text.ts';
import { host } from '../host/host.ts';
import { StandalonePageDialog } from '../run/StandalonePageDialog.tsx';
import { benchTitle } from '../shared/bench-title.ts';
import { ErrorMessage, Loading } from '../shared/components.tsx';
import { download } from '../shared/files.ts';
import { joined } from '../shared/format.ts';
import { t, tr } from '../shared/language.ts';
import { Menu, type MenuItem } from '../shared/Menu.tsx';
import { go, href } from '../shared/router.ts';
import { type Activity, statusOf } from './activity.ts';
import { draftOf, replaceDraft } from './draft.ts';
import { EditPage } from './EditPage.tsx';
import { benchDetails } from './facts.ts';
import { useBenches, useTicks } from './hooks.ts';
import { isRefusedByOllama, OllamaHint } from './OllamaHint.tsx';
import { BenchResults } from './results/Results.tsx';
import { activities, failures } from './running.ts';
import { StartDialog } from './StartDialog.tsx';
import { loadBench, removeBench } from './stored.ts';
import { RerunLinks } from './try/RerunLinks.tsx';

type DialogName = 'start' | 'publish' | 'page';

function duplicate(bench: JudgeBench): void {
  replaceDraft(
    draftOf(bench),
    t('That bench’s prompts and cases were copied into the form.', '已把該評測的提示與案例複製到表單。'),
  );
  go(href('bench'));
}

function Actions({ bench, canRun, open }: { bench: Bench; canRun: boolean; open(dialog: DialogName): void }) {
  const groups: MenuItem[][] = [
    [
      { name: t('Standalone page', '獨立網頁'), choose: () => open('page') },
      ...(isRerun(bench) || !host.PublishBenchDialog
        ? []
        : [{ name: t('Publish', '發布'), choose: () => open('publish') }]),
    ],
    isRerun(bench)
      ? []
      : [
          { name: t('Edit', '編輯'), choose: () => go(href('bench', bench.id, 'edit')) },
          { name: t('Duplicate', '建立副本'), choose: () => duplicate(bench) },
        ],
    [{ name: t('Delete', '刪除'), isDanger: true, choose: () => removeBench(bench) }],
  ];
  return (
    <div class="row run-actions">
      {canRun && (
        <button type="button" class="primary" onClick={() => open('start')}>
          {progressOf(bench).open > 0 ? t('Resume', '繼續') : t('More repeats', '增加重複次數')}
        </button>
      )}
      <button type="button" onClick={() => download(`bench-${slug(benchTitle(bench))}.json`, writeBench(bench))}>
        {t('Export JSON', '匯出 JSON')}
      </button>
      <Menu label={t('More', '更多')} groups={groups} />
    </div>
  );
}

function UnreadHint({ bench }: { bench: JudgeBench }) {
  const trials = useMemo(() => judgedTrials(bench), [bench]);
  if (trials.some(GROUPS.readable) || !trials.some(GROUPS.unparsed)) return null;
  return (
    <p class="note warning">
      {t('No reply could be read as a verdict. ', '沒有任何回覆能解讀成判決。')}
      <a href={href('bench', bench.id, 'edit')}>
        {t('Choose the field that says whether it passed', '指出代表通過的欄位')}
      </a>
    </p>
  );
}

const ELSEWHERE = say(
  'It is running in another tab, where it can be stopped. Its replies show here as they arrive.',
  '評測正在另一個分頁執行，可以在那裡停止。回覆一到就會顯示在這裡。',
);

const Status = ({ text }: { text: Text | null | undefined }) =>
  text ? (
    <p class="note warning" role="status">
      {tr(text)}
    </p>
  ) : null;

function LiveStatus({ activity }: { activity: Activity }) {
  useTicks(true);
  return <Status text={statusOf(activity, Date.now())} />;
}

export function BenchPage({ id, path }: { id: string; path: string[] }) {
  const { value, error } = useBenches(() => loadBench(id), [id]);
  const [dialog, setDialog] = useState<DialogName | null>(null);
  if (!value) return error ? <ErrorMessage error={error} /> : <Loading />;
  const bench = value.loaded;
  if (path[0] === 'edit' && !isRerun(bench)) return <EditPage bench={bench} />;
  const [activity, isElsewhere] = [activities.value[id], value.elsewhere.includes(id)];
  const { answered, failed, total } = progressOf(bench);
  const ending = failures.value[id] ?? (value.running.includes(id) ? null : bench.halt);
  const hint = isRerun(bench) ? null : expectationHint(bench);
  const close = () => setDialog(null);
  return (
    <>
      <div class="stack tight">
        <h1>{benchTitle(bench)}</h1>
        <p class="muted">{benchDetails(bench)}</p>
        {isRerun(bench) && <RerunLinks rerun={bench} />}
        <div class="row">
          <progress aria-label={t('Replies', '回覆')} value={answered} max={total} />
          <span role="status">
            {joined(
              t(`${answered} of ${total} replies`, `已收到 ${answered}／${total} 則回覆`),
              failed > 0 ? t(`${failed} failed`, `${failed} 次失敗`) : '',
            )}
          </span>
          {activity ? (
            <button type="button" onClick={() => activity.stopper.abort()}>
              {t('Stop', '停止')}
            </button>
          ) : (
            <Actions bench={bench} canRun={!isElsewhere} open={setDialog} />
          )}
        </div>
        {activity ? <LiveStatus activity={activity} /> : <Status text={isElsewhere ? ELSEWHERE : ending} />}
        {isRefusedByOllama(bench) && <OllamaHint />}
        {!isRerun(bench) && <UnreadHint bench={bench} />}
        {hint && (
          <p class="note">
            {tr(hint)} <a href={href('bench', id, 'edit')}>{t('Set expectations', '設定預期')}</a>
          </p>
        )}
      </div>
      <BenchResults id={id} bench={bench} path={path} />
      {dialog === 'start' && <StartDialog subject={bench} onClose={close} />}
      {dialog === 'publish' && !isRerun(bench) && host.PublishBenchDialog && (
        <host.PublishBenchDialog bench={bench} onClose={close} />
      )}
      {dialog === 'page' && <StandalonePageDialog ids={[]} benchId={id} onClose={close} />}
    </>
  );
}
