import { useEffect, useRef } from 'preact/hooks';
import type { ForkProgress } from '../../src/formats/viewer-api.ts';
import { Outcomes } from '../bench/fork/Outcomes.tsx';
import { Card, ErrorMessage, Figures } from '../shared/components.tsx';
import { changeText } from '../shared/fork-words.ts';
import { t, tr } from '../shared/language.ts';
import { go, href } from '../shared/router.ts';
import { showToast, withProgress } from '../shared/toasts.tsx';
import { ask } from './connection.ts';
import { forkStatus, isRunning, refreshForkStatus } from './fork-status.ts';

const stop = () => withProgress(t('Stopping…', '停止中…'), () => ask('stopFork', {}).then(refreshForkStatus));

const endingText = (exitCode: number) =>
  exitCode === 0
    ? t('the command passed.', '指令通過。')
    : t(`the command failed with exit status ${exitCode}.`, `指令失敗，結束代碼 ${exitCode}。`);

function Running({ progress: { stage, runs, repeats, counts } }: { progress: ForkProgress }) {
  const number = Math.min(repeats, runs.length + 1);
  const live = t(
    `LIVE: fork ${number} of ${repeats} is running. Calls that differ reach the provider, and can cost money. The command’s output is in your terminal.`,
    `實際呼叫中：正在執行第 ${number} 個分支，共 ${repeats} 個。不同的呼叫會送到供應商，可能產生費用。指令的輸出在終端機裡。`,
  );
  const unchanged = t(
    'First the command runs with no change, and with no call to a model.',
    '先在沒有修改的情況下執行一次指令，不會呼叫模型。',
  );
  return (
    <>
      <p class="note warning" role="status">
        {stage === 'stopping' ? t('Stopping…', '停止中…') : stage === 'unchanged' ? unchanged : live}
      </p>
      <Figures
        figures={[
          [t('Calls replayed', '已重播的呼叫'), counts.replayed],
          [t('Live calls', '實際呼叫'), counts.live],
        ]}
      />
      <div class="row">
        <progress max={repeats} value={runs.length} aria-label={t('Forks done', '已完成的分支')} />
        <button type="button" disabled={stage === 'stopping'} onClick={stop}>
          {t('Stop', '停止')}
        </button>
      </div>
    </>
  );
}

const NewRuns = ({ progress: { runs, parentId } }: { progress: ForkProgress }) => (
  <Card title={t('New runs', '新的跑程')}>
    {runs.map(({ id, file, exitCode, replayed, live, cost, trouble, warnings }) => (
      <div key={id} class="stack tight">
        <p>
          <a href={href('run', id)}>{file}</a>
          {t(
            `: ${endingText(exitCode)} Calls replayed: ${replayed}. Live: ${live} (cost: ${tr(cost)}). `,
            `：${endingText(exitCode)}已重播 ${replayed} 次，實際呼叫 ${live} 次（費用：${tr(cost)}）。`,
          )}
          <a href={href('compare', parentId, id)}>{t('Compare', '比較')}</a>
        </p>
        {trouble && <p class="note error">{t(`Not counted: ${trouble.en}.`, `不列入計算：${trouble.zh}。`)}</p>}
        {warnings.map((warning) => (
          <p key={warning} class="note warning">
            {warning}
          </p>
        ))}
      </div>
    ))}
  </Card>
);

/** A single fork with nothing to report opens in Compare, if the user watched it end. */
function useCompareAtEnd(progress: ForkProgress | null | undefined): void {
  const wasRunning = useRef(false);
  useEffect(() => {
    if (!progress) return;
    const [only] = progress.runs;
    const isClean = progress.stage === 'done' && only?.trouble === null && only.warnings.length === 0;
    if (wasRunning.current && isClean && progress.repeats === 1) {
      showToast({ text: `${only.file}${t(': ', '：')}${endingText(only.exitCode)}` });
      go(href('compare', progress.parentId, only.id), true);
    }
    wasRunning.current = isRunning(progress);
  }, [progress?.stage]);
}

/** The server's latest fork. */
export function ForkPage() {
  const progress = forkStatus.value?.latest;
  useCompareAtEnd(progress);
  if (!progress)
    return (
      <>
        <h1>{t('Fork', '分支')}</h1>
        {progress === null && (
          <p class="muted">
            {t(
              'No fork has been started. Open a call, and press “Try again or fork”.',
              '還沒有任何分支。請開啟一個呼叫，按「再試一次或分支」。',
            )}
          </p>
        )}
      </>
    );
  const { parentId, parent, stage, runs, outcomes, error } = progress;
  const { call = 0, changed = [] } = parent.fork ?? {};
  return (
    <>
      <h1>
        {t('Fork of ', '分支：')}
        <a href={href('run', parentId)}>{parent.name || parentId}</a>
      </h1>
      <p>
        {t(`From call ${call}. `, `從呼叫 ${call} 開始。`)}
        {changeText(changed)}{' '}
        <a href={`${href('run', parentId, 'try', call)}?fork=1`}>{t('Back to the editor', '回到編輯器')}</a>
      </p>
      {isRunning(progress) && <Running progress={progress} />}
      {stage === 'stopped' && <p class="note">{t('The fork was stopped.', '分支已停止。')}</p>}
      <ErrorMessage error={error} />
      {outcomes.length > 0 && (
        <Card title={t('How often the outcome changed', '結果改變的頻率')}>
          <Outcomes outcomes={outcomes} />
        </Card>
      )}
      {runs.length > 0 && <NewRuns progress={progress} />}
    </>
  );
}
