import { useState } from 'preact/hooks';
import { count } from '../../src/util/text.ts';
import { t } from '../shared/language.ts';

const FIRST_TEXTS = 3;
const MORE_TEXTS = 50;
const SHORT_LENGTH = 160;

/** A long text shows both its ends, since a reply that was cut shows it at its end. */
function Quotation({ text }: { text: string }) {
  const [isWhole, setWhole] = useState(false);
  if (text.length <= 1.5 * SHORT_LENGTH) return <li>{text}</li>;
  const ends = [text.slice(0, SHORT_LENGTH / 2), text.slice(-SHORT_LENGTH / 2)];
  const short = ends.map((end) => end.replace(/\p{Surrogate}/gu, '').replace(/\s+/g, ' ')).join(' … ');
  return (
    <li>
      {isWhole ? text : short}{' '}
      <button type="button" class="quiet" aria-expanded={isWhole} onClick={() => setWhole(!isWhole)}>
        {isWhole ? t('Show less', '收合') : t('Show all', '顯示全文')}
      </button>
    </li>
  );
}

export function Evidence({ texts }: { texts: string[] }) {
  const [shown, setShown] = useState(FIRST_TEXTS);
  const rest = count(texts.length - shown);
  return (
    <>
      <ul class="plain evidence">
        {texts.slice(0, shown).map((text, position) => (
          <Quotation key={position} text={text} />
        ))}
      </ul>
      {texts.length > shown && (
        <button type="button" class="quiet" onClick={() => setShown(shown + MORE_TEXTS)}>
          {t(`More evidence (${rest})`, `更多證據（${rest}）`)}
        </button>
      )}
    </>
  );
}
