import { useState } from 'preact/hooks';
import { count, type Text } from '../../src/util/text.ts';
import { t, tr } from '../shared/language.ts';

const FIRST_TEXTS = 3;
const MORE_TEXTS = 50;
const SHORT_LENGTH = 160;

/** A long text shows both its ends, since a reply that was cut shows it at its end. */
function Quotation({ text, title }: { text: string; title: Text | undefined }) {
  const [isWhole, setWhole] = useState(false);
  const heading = title && <span class="evidence-title">{tr(title)}</span>;
  if (text.length <= 1.5 * SHORT_LENGTH)
    return (
      <li>
        {heading}
        {text}
      </li>
    );
  const ends = [text.slice(0, SHORT_LENGTH / 2), text.slice(-SHORT_LENGTH / 2)];
  const short = ends.map((end) => end.replace(/\p{Surrogate}/gu, '').replace(/\s+/g, ' ')).join(' … ');
  return (
    <li>
      {heading}
      {isWhole ? text : short}{' '}
      <button type="button" class="quiet" aria-expanded={isWhole} onClick={() => setWhole(!isWhole)}>
        {isWhole ? t('Show less', '收合') : t('Show all', '顯示全文')}
      </button>
    </li>
  );
}

export function Evidence({ texts, titles = [] }: { texts: string[]; titles?: Text[] | undefined }) {
  const [shown, setShown] = useState(FIRST_TEXTS);
  const rest = count(texts.length - shown);
  return (
    <>
      <ul class="plain evidence">
        {texts.slice(0, shown).map((text, position) => (
          <Quotation key={position} text={text} title={titles[position]} />
        ))}
      </ul>
      {texts.length > shown && (
        <button type="button" class="quiet" onClick={() => setShown(shown + MORE_TEXTS)}>
          {t(`Show ${rest} more`, `再顯示 ${rest} 則`)}
        </button>
      )}
    </>
  );
}
