import { useMemo } from 'preact/hooks';
import {
  type Batch,
  mainBatch,
  type PictureOrder,
} from '../../../src/apps/line-chat-maker/analysis/pictures/orders.ts';
import { whyPictureIsMissing } from '../../../src/apps/line-chat-maker/analysis/pictures/outcome.ts';
import { tracePictures } from '../../../src/apps/line-chat-maker/analysis/pictures/trace.ts';
import { userText } from '../../../src/providers/calls.ts';
import { CallLine, callName } from '../../run/CallLine.tsx';
import { callHref } from '../../run/context.ts';
import { usePictureUrl } from '../../run/picture-url.ts';
import { Card, ErrorMessage, FileButton, Tabs, Tag } from '../../shared/components.tsx';
import { LongText } from '../../shared/LongText.tsx';
import { t, tr } from '../../shared/language.ts';
import { href } from '../../shared/router.ts';
import { useAsync } from '../../shared/use-async.ts';
import { useAppRun } from './context.ts';
import { Cell, Grid } from './Grid.tsx';
import { EightSteps, TraceView } from './PictureSteps.tsx';

function OrderView({ order: { call } }: { order: PictureOrder }) {
  return (
    call && (
      <>
        <CallLine call={call} />
        <LongText text={userText(call)} prose preview={500} />
      </>
    )
  );
}

function WhyNoPicture({ order }: { order: PictureOrder | null }) {
  const { id, run } = useAppRun();
  if (!order) return <p class="note warning">{t('No picture has been ordered.', '還沒有送出生圖。')}</p>;
  const absence = whyPictureIsMissing(order, run.recording);
  if (absence?.kind !== 'failed') return absence && <p class="note warning">{tr(absence.why)}</p>;
  return (
    <p class="note error">
      <strong>{t('The app got no picture.', '應用程式沒有拿到圖片。')}</strong> {tr(absence.why)}{' '}
      <a href={callHref(id, absence.call)}>{callName(absence.call)}</a>
    </p>
  );
}

function GridCard({ batch }: { batch: Batch }) {
  const { run, supplyPicture } = useAppRun();
  const canSupply = batch === run.pictures.batches.at(-1) && (!batch.picture || batch.source === 'supplied');
  const hasFailed = batch.order && whyPictureIsMissing(batch.order, run.recording)?.kind === 'failed';
  return (
    <Card
      title={t(`The grid, ${batch.shape.cols}×${batch.shape.rows}`, `格盤 ${batch.shape.cols}×${batch.shape.rows}`)}
      aside={batch.source === 'supplied' && <Tag>{t('Supplied afterwards', '事後補上')}</Tag>}
    >
      <div class="columns">
        <div class="stack tight">
          {(!batch.picture || hasFailed) && <WhyNoPicture order={batch.order} />}
          {batch.picture && <Grid batch={batch} />}
          {supplyPicture && canSupply && (
            <FileButton
              label={t('Supply the picture', '補上圖片')}
              accept="image/*"
              onFiles={([file]) => file && supplyPicture(file)}
            />
          )}
        </div>
        <div class="stack tight">
          {batch.art && <CallLine call={batch.art} />}
          {batch.order && <OrderView order={batch.order} />}
        </div>
      </div>
    </Card>
  );
}

function Regeneration({ order }: { order: PictureOrder }) {
  const url = usePictureUrl(order.picture);
  return (
    <Card title={t('One cell, drawn again', '單格重生')}>
      <OrderView order={order} />
      <WhyNoPicture order={order} />
      {url && <img src={url} width="240" alt={t('The new picture', '新的圖片')} />}
    </Card>
  );
}

export function Pictures({ item }: { item: string | undefined }) {
  const { id, run } = useAppRun();
  const { batches, regenerations } = run.pictures;
  const batch = batches[Number(item) - 1] ?? mainBatch(run.pictures);
  const traces = useMemo(() => tracePictures(run, batch), [run, batch]);
  const grid = useAsync(async () => batch?.picture && createImageBitmap(new Blob([batch.picture])), [batch?.picture]);
  return (
    <>
      {batch && batches.length > 1 && (
        <Tabs
          label={t('Grids', '格盤')}
          current={String(batches.indexOf(batch))}
          tabs={batches.map((_, position) => [
            String(position),
            t(`Grid ${position + 1}`, `格盤 ${position + 1}`),
            href('run', id, 'pictures', position + 1),
          ])}
        />
      )}
      <Card title={t('From description to picture', '從描述到圖片')}>
        <EightSteps traces={traces} />
      </Card>
      {batch ? (
        <GridCard batch={batch} />
      ) : (
        <p class="note">
          {t(
            'No pictures were ordered in this run, so only the first two steps happened.',
            '這次跑程沒有補圖，所以只進行了前兩步。',
          )}
        </p>
      )}
      <ErrorMessage error={grid.error} />
      <ul class="plain stack tight">
        {traces.map((trace, position) => (
          <TraceView
            key={position}
            trace={trace}
            batch={batch}
            cell={batch && grid.value && trace.slot && <Cell grid={grid.value} shape={batch.shape} slot={trace.slot} />}
          />
        ))}
      </ul>
      {regenerations.map((order) => (
        <Regeneration key={order.call?.index} order={order} />
      ))}
    </>
  );
}
