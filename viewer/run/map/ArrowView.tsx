import { useState } from 'preact/hooks';
import { count, plural } from '../../../src/util/text.ts';
import { Fold, ShowMore, Tag } from '../../shared/components.tsx';
import { LongText } from '../../shared/LongText.tsx';
import { t, tr } from '../../shared/language.ts';
import { TextDiff } from '../../shared/TextDiff.tsx';
import { CallLine } from '../CallLine.tsx';
import { useRun } from '../context.ts';
import { Notes } from '../notes/Notes.tsx';
import { textFrom } from '../notes/source.ts';
import { RoleName } from '../RoleName.tsx';
import { Stepper } from '../Stepper.tsx';
import type { Arrow, Delivery, HandedText } from './graph.ts';
import { FindingTags } from './RoleList.tsx';
import { arrowFacts, arrowHref } from './wording.ts';

/** A longer text is shown by its changes alone. */
const MAX_MARKED = 6000;
const PAGE = 20;

const lengthOf = (text: string): string => {
  const { length } = [...text];
  return t(plural(length, 'character'), `${count(length)} 個字元`);
};

function ExtentTag({ extent }: Pick<HandedText, 'extent'>) {
  if (extent === 'changed') return <Tag tone="warning">{t('A value was changed or left out', '有值被改動或省略')}</Tag>;
  if (extent === 'whole') return <Tag tone="good">{t('Arrived whole', '完整送達')}</Tag>;
  if (extent === 'cut') return <Tag tone="warning">{t('Cut off in mid-sentence', '句子中途被截斷')}</Tag>;
  return <Tag>{t('Arrived in part, or changed', '只送達一部分，或有改動')}</Tag>;
}

/** One side's text. The style sheet keeps what was lost on the written side, and what was added on the other. */
function Marked({ handoff: { written, received }, side }: { handoff: HandedText; side: 'written' | 'received' }) {
  const own = side === 'written' ? written : received;
  const start = written.indexOf(received);
  if (written === received || (start >= 0 && side === 'received')) return <LongText text={own} prose />;
  if (start >= 0 && written.length <= MAX_MARKED) {
    const [before, after] = [written.slice(0, start), written.slice(start + received.length)];
    return (
      <pre class="text prose">
        {before && <del>{before}</del>}
        {received}
        {after && <del>{after}</del>}
      </pre>
    );
  }
  return (
    <div class={`stack tight handoff-${side}`}>
      <TextDiff before={written} after={received} />
      <Fold title={t('The whole text', '完整文字')}>
        <LongText text={own} prose />
      </Fold>
    </div>
  );
}

function TextPair({ handoff, from, to }: { handoff: HandedText } & Pick<Delivery, 'from' | 'to'>) {
  const { kind, written, received, extent } = handoff;
  if (kind === 'transfer')
    return (
      <li class="stack tight">
        <p class="row">
          <Tag>{t('Transfer', '轉接')}</Tag>
          <span class="muted">{t('This tool call passed the conversation on.', '這個工具呼叫把對話交了出去。')}</span>
        </p>
        <LongText text={written} />
      </li>
    );
  return (
    <li class="stack tight">
      <p class="row">
        <ExtentTag extent={extent} />
        {written === received ? (
          <span class="muted">{lengthOf(written)}</span>
        ) : (
          <span class="muted">
            {lengthOf(written)} → {lengthOf(received)} · <del>{t('Did not arrive', '沒有送達')}</del>
            {!written.includes(received) && (
              <>
                {' '}
                · <ins>{t('Was added', '多出來的')}</ins>
              </>
            )}
          </span>
        )}
      </p>
      <div class="handoff-sides">
        {(['written', 'received'] as const).map((side) => (
          <div key={side} {...(side === 'written' ? textFrom(from, 'reply') : textFrom(to, 'request'))}>
            <p class="muted handoff-side">{side === 'written' ? t('Written', '寫出') : t('Received', '收到')}</p>
            <Marked handoff={handoff} side={side} />
          </div>
        ))}
      </div>
    </li>
  );
}

export function Sides({ arrow, delivery: { from, to, texts } }: { arrow: Arrow; delivery: Delivery }) {
  const [writer, reader] = [tr(arrow.from.name), tr(arrow.to.name)];
  const [limit, setLimit] = useState(PAGE);
  return (
    <section class="card stack">
      <div class="handoff-sides">
        <div>
          <h3>{t(`${writer} wrote`, `${writer}寫出`)}</h3>
          <CallLine call={from} />
        </div>
        <div>
          <h3>{t(`${reader} received`, `${reader}收到`)}</h3>
          <CallLine call={to} />
        </div>
      </div>
      <ul class="plain stack">
        {texts.slice(0, limit).map((handoff, position) => (
          <TextPair key={position} handoff={handoff} from={from} to={to} />
        ))}
      </ul>
      {texts.length > limit && <ShowMore onClick={() => setLimit(limit + PAGE)} />}
      <Notes subject={{ kind: 'handoff', from, to }} />
    </section>
  );
}

export function ArrowView({ arrow, step }: { arrow: Arrow; step: string | undefined }) {
  const { id } = useRun();
  const [only] = arrow.deliveries.length === 1 ? arrow.deliveries : [];
  return (
    <>
      <div class="row">
        <h2>
          <RoleName role={arrow.from} /> → <RoleName role={arrow.to} />
        </h2>
        <span class="muted">{arrowFacts(arrow)}</span>
        <FindingTags findings={arrow.findings} />
      </div>
      {only ? (
        <Sides arrow={arrow} delivery={only} />
      ) : (
        <Stepper
          steps={arrow.deliveries.map((delivery) => ({ call: delivery.to, delivery }))}
          item={step}
          addressOf={(number) => arrowHref(id, arrow, number)}
          isTinted={({ delivery }) => delivery.extent !== 'whole'}
          legend={t(
            'In the shaded steps, the receiver did not get the complete text.',
            '有底色的步驟中，接收者沒有拿到完整的文字。',
          )}
          show={({ delivery }) => <Sides key={delivery.from.index} arrow={arrow} delivery={delivery} />}
        />
      )}
    </>
  );
}
