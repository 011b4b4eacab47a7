// The screens before a tour's first stop and after its last.
import { count, excerpt, plural } from '../../src/util/text.ts';
import { t } from '../shared/language.ts';
import { href } from '../shared/router.ts';
import { type Stop, tourHref } from './stops.ts';

/** A note's first line of words, without its Markdown. */
function headlineOf(text: string): string {
  const line = text.split('\n').find((one) => /[\p{L}\p{N}]/u.test(one) && !one.startsWith('```')) ?? text;
  return excerpt(line.replace(/^[\s#>+-]+|\*+|`/g, '').replace(/!?\[([^[\]]*)\]\([^()]*\)/g, '$1'), 80);
}

/** Every stop, under the run that it is in. */
function Contents({ stops, heading }: { stops: Stop[]; heading?: string }) {
  const firsts = stops.filter(({ position }) => position === 0);
  return firsts.map(({ id, item: { label, why }, number: start }) => (
    <section key={id} class="card stack tight">
      <h2>{label === heading ? t('The stops', '各站內容') : label}</h2>
      {why && <p class="muted">{why}</p>}
      <ol class="plain tour-contents" start={start}>
        {stops
          .filter((stop) => stop.id === id)
          .map(({ number, text }) => (
            <li key={number}>
              <a href={tourHref(number, stops.length)}>
                <b>{number}</b> {headlineOf(text)}
              </a>
            </li>
          ))}
      </ol>
    </section>
  ));
}

const Explore = ({ stops, isMain = false }: { stops: Stop[]; isMain?: boolean }) => (
  <a class={isMain ? 'button primary' : 'button'} href={href('run', stops[0]?.id ?? 1)}>
    {t('Explore on your own', '自己探索')}
  </a>
);

export function TourStart({ title, stops }: { title: string; stops: Stop[] }) {
  const total = stops.length;
  const isOfOneRun = stops[0]?.id === stops.at(-1)?.id;
  const heading = title || (isOfOneRun && stops[0]?.item.label) || t('Recorded AI runs', 'AI 跑程實錄');
  return (
    <div class="tour-cover stack">
      <h1>{heading}</h1>
      <p>
        {t(
          `A guided tour in ${plural(total, 'stop')}. Each has a note from the author, with the part of the recording that it is about.`,
          `這份導覽共 ${count(total)} 站。每一站都有作者的筆記，以及筆記所談的那段紀錄。`,
        )}
      </p>
      <p class="tour-choices">
        <a class="button primary" href={tourHref(1, total)}>
          {t('Start the tour', '開始導覽')}
        </a>
        <Explore stops={stops} />
      </p>
      <Contents stops={stops} heading={heading} />
    </div>
  );
}

export const TourEnd = ({ stops }: { stops: Stop[] }) => (
  <div class="tour-cover stack">
    <h1>{t('That is the whole tour', '導覽到此結束')}</h1>
    <p>
      {t(
        'Every call is on this page, with what it was asked and what it answered. See what else you can find.',
        '每一次呼叫的請求與回覆都在這個網頁裡，看看你還能發現什麼。',
      )}
    </p>
    <p class="tour-choices">
      <Explore stops={stops} isMain />
    </p>
    <Contents stops={stops} />
  </div>
);
