import { say, type Text } from '../../../util/text.ts';
import { ACTION_NAMES } from '../analysis/action-names.ts';
import { isPlaceholder, picturesOf } from '../analysis/executor/placeholders.ts';
import type { AppRun } from '../analysis/run.ts';
import { planOf } from './plan.ts';

/** What a replay of this run cannot make again, to be said before it starts. A live replay requests lost replies again. */
export function replayCaveats(run: AppRun, goesLive = false): Text[] {
  const { presses, skipped } = planOf(run);
  const first = presses.find(({ kind }) => kind !== 'write');
  const unrecorded = first?.before ? picturesOf(first.before.script).filter(isPlaceholder).length : 0;
  const cut = presses
    .flatMap(({ calls }) => calls)
    .filter(({ endpoint, exchange }) => endpoint === 'chat' && exchange.resGap && exchange.state === 'done');
  const lostPicture = run.pictures.batches.some(
    ({ order, picture }) => order?.download?.exchange.status === 200 && !picture,
  );
  return [
    first &&
      !first.before &&
      say(
        'The chat that this run began on was not recorded, so the result will differ.',
        '這次跑程開始時的對話沒有錄到，結果會不一樣。',
      ),
    unrecorded > 0 &&
      say(
        `Pictures of the starting chat that were not recorded, shown as grey: ${unrecorded}.`,
        `起始對話有 ${unrecorded} 張圖片沒有錄到，以灰色方塊代替。`,
      ),
    !goesLive &&
      cut.length > 0 &&
      say(
        `Incomplete replies, which cannot be replayed: ${cut.length}.`,
        `有 ${cut.length} 則回覆不完整，重播時會被拒絕。`,
      ),
    !goesLive &&
      lostPicture &&
      say(
        'The picture is lost, so Pictures will fail until you supply it in the viewer.',
        '圖片已遺失，在檢視器補上之前，AI 補圖會失敗。',
      ),
    ...[...new Set(skipped)].map((kind) =>
      say(
        `“${ACTION_NAMES[kind].en}” is not run again. Its recorded result is used instead.`,
        `「${ACTION_NAMES[kind].zh}」不會重做，而是直接放入錄到的結果。`,
      ),
    ),
  ].filter((caveat) => typeof caveat === 'object');
}
