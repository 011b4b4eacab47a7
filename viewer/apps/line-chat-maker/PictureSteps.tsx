import type { ComponentChildren } from 'preact';
import type { Batch } from '../../../src/apps/line-chat-maker/analysis/pictures/orders.ts';
import type { PictureTrace } from '../../../src/apps/line-chat-maker/analysis/pictures/trace.ts';
import { answered } from '../../../src/providers/calls.ts';
import { say, type Text } from '../../../src/util/text.ts';
import { Tag } from '../../shared/components.tsx';
import { joined } from '../../shared/format.ts';
import { t, tr } from '../../shared/language.ts';

const STEPS: [name: Text, byAi: boolean][] = [
  [say('The writer describes the picture', '編劇描述圖片'), true],
  [say('The executor copies the description (imgDesc)', '執行者填入描述（imgDesc）'), true],
  [say('The app lists the missing pictures', '應用程式列出缺少的圖片'), false],
  [say('The app gives each picture a grid cell', '應用程式替每張圖安排格位'), false],
  [say('The art director writes a prompt', '美術指導寫提示'), true],
  [say('The app joins the prompts into one', '應用程式把提示合併成一個'), false],
  [say('The image model draws the grid', '生圖模型畫出格盤'), true],
  [say('The app cuts out each picture for the chat', '應用程式切出每張圖並放進對話'), false],
];

const IMAGE_CALL = 7;

const failsAt = ({ lostAt, undrawn }: PictureTrace, step: number) =>
  lostAt === step || (undrawn && step === IMAGE_CALL);

export function EightSteps({ traces }: { traces: PictureTrace[] }) {
  return (
    <ol class="plain eight">
      {STEPS.map(([name, byAi], position) => {
        const lost = traces.filter((trace) => failsAt(trace, position + 1)).length;
        return (
          <li key={position} class={lost ? 'lost' : undefined}>
            <span>
              <strong>{position + 1}</strong>{' '}
              <Tag tone={byAi ? 'good' : 'plain'}>{byAi ? 'AI' : t('Code', '程式')}</Tag>
            </span>
            {tr(name)}
            {lost > 0 && <strong class="danger">{t(`${lost} lost here`, `${lost} 個在這裡遺失`)}</strong>}
          </li>
        );
      })}
    </ol>
  );
}

/** The result of each of the eight steps for one picture. Null means that the picture never reached that step. */
function valuesOf(
  { type, note, description, slot, inGridPrompt }: PictureTrace,
  batch: Batch | null,
): (string | null)[] {
  const ifNew = (value: string | null, earlier: string | null) =>
    value && value === earlier ? t('unchanged', '沒有變動') : value;
  const cut =
    type === 'sticker' ? t('cut, and its green removed', '切格並去除綠底') : t('cut, colours kept', '切格，保留原色');
  const drawn = batch?.source === 'upload' ? t('uploaded by the user', '由使用者上傳') : t('drawn', '已畫出');
  const download = batch?.order?.download;
  return [
    note,
    ifNew(description, note),
    slot && ifNew(slot.hint, description),
    slot &&
      batch &&
      t(
        `cell ${slot.n} of ${batch.shape.cols}×${batch.shape.rows}`,
        `${batch.shape.cols}×${batch.shape.rows} 的第 ${slot.n} 格`,
      ),
    slot?.prompt ?? null,
    ifNew(inGridPrompt, slot?.prompt ?? null),
    slot && (batch?.picture || (download && answered(download))) ? drawn : null,
    slot && batch?.picture ? cut : null,
  ];
}

function ownerOf({ type, messageIndex, person, time, slot }: PictureTrace): string {
  if (type === 'avatar') return person ?? '';
  if (messageIndex === null)
    return slot
      ? t('Its message is not in this recording', '這份錄製檔裡沒有它的訊息')
      : t('No message', '沒有對應的訊息');
  return joined(t(`Message ${messageIndex + 1}`, `第 ${messageIndex + 1} 則訊息`), person ?? t('Me', '自己'), time);
}

function lossOf({ reuse }: PictureTrace, step: number): string {
  if (step === IMAGE_CALL) return t('No picture came', '沒有拿到圖片');
  if (!reuse) return t('Lost here', '在這裡遺失');
  return reuse.avatarOf === null
    ? t('Given a picture from the previous draft, so none is drawn', '被填了前一份草稿的圖片，所以不會補圖')
    : t(
        `Given ${reuse.avatarOf}'s avatar from the previous draft, so none is drawn`,
        `被填了前一份草稿裡「${reuse.avatarOf}」的頭像，所以不會補圖`,
      );
}

export function TraceView({
  trace,
  batch,
  cell,
}: {
  trace: PictureTrace;
  batch: Batch | null;
  cell: ComponentChildren;
}) {
  const kinds = { image: t('Picture', '圖片'), sticker: t('Sticker', '貼圖'), avatar: t('Avatar', '頭像') };
  const values = valuesOf(trace, batch);
  return (
    <li class="card trace">
      <div class="stack tight">
        <h3>{joined(trace.slot && t(`Cell ${trace.slot.n}`, `第 ${trace.slot.n} 格`), kinds[trace.type])}</h3>
        <p class="trace-owner muted">{ownerOf(trace)}</p>
        {cell}
      </div>
      <ol class="plain">
        {STEPS.map(([name], position) => {
          const [value, isLost] = [values[position] ?? null, failsAt(trace, position + 1)];
          return (
            (isLost || value !== null) && (
              <li key={position} class={isLost ? 'lost' : undefined}>
                <span class="muted">
                  {position + 1}. {tr(name)}
                </span>
                {isLost ? (
                  <strong class="danger">{lossOf(trace, position + 1)}</strong>
                ) : (
                  <span>{value || t('No description', '沒有描述')}</span>
                )}
              </li>
            )
          );
        })}
      </ol>
    </li>
  );
}
