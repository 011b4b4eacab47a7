import { useMemo, useState } from 'preact/hooks';
import { type PartOfCall, type TextOccurrence, traceText } from '../../../src/analysis/handoffs/index.ts';
import { escapeRegExp } from '../../../src/masking/patterns.ts';
import { roleOfCall } from '../../../src/model/run.ts';
import { count, excerpt, plural, say, type Text } from '../../../src/util/text.ts';
import { Card, ShowMore, Tag } from '../../shared/components.tsx';
import { t, tr } from '../../shared/language.ts';
import { go, useVisitState } from '../../shared/router.ts';
import { callName } from '../CallLine.tsx';
import { callHref, useRun } from '../context.ts';
import { useRoleStyle } from '../RoleName.tsx';
import { traceHref } from './wording.ts';

const PAGE = 30;
const CONTEXT = 70;
const MAX_MARKED = 300;

const ACTION_WORDS: Record<PartOfCall, Text> = {
  system: say('had it in its system prompt', '的系統提示詞裡有這段文字'),
  user: say('was given it', '收到這段文字'),
  assistant: say('was given it as its own words', '收到這段文字，被當成它自己說過的話'),
  'tool-result': say('got it from a tool', '從工具得到這段文字'),
  reply: say('wrote it', '寫出這段文字'),
  reasoning: say('thought it', '在思考中寫出這段文字'),
  'tool-arguments': say('passed it to a tool', '把這段文字傳給工具'),
};

/** Finds the phrase as a trace does, whatever the spacing, the quote prefixes and the case. */
function patternOf(phrase: string): RegExp {
  const characters = [...phrase.replace(/^[ \t]*>[> \t]*/gm, '').replace(/\s+/g, '')].slice(0, MAX_MARKED);
  return new RegExp(characters.map(escapeRegExp).join('[\\s>]*'), 'i');
}

function InContext({ text, pattern }: { text: string; pattern: RegExp }) {
  const match = pattern.exec(text);
  if (!match) return <p class="text prose">{excerpt(text, 2 * CONTEXT)}</p>;
  const [start, end] = [match.index, match.index + match[0].length];
  return (
    <p class="text prose">
      {start > CONTEXT && '…'}
      {text.slice(Math.max(0, start - CONTEXT), start).replace(/^\p{Cs}/u, '')}
      <mark>{match[0]}</mark>
      {text.slice(end, end + CONTEXT).replace(/\p{Cs}$/u, '')}
      {end + CONTEXT < text.length && '…'}
    </p>
  );
}

function PlaceView({ place, isFirst, pattern }: { place: TextOccurrence; isFirst: boolean; pattern: RegExp }) {
  const { id, run } = useRun();
  const styleOf = useRoleStyle();
  const { call, where, text } = place;
  const resent = place.resentIn.length;
  const role = roleOfCall(run, call);
  return (
    <li class="stack tight" style={role && styleOf(role)}>
      <p class="call-line">
        <span>
          <strong>{role && tr(role.name)}</strong>
          {t(' ', '')}
          {tr(ACTION_WORDS[where])}
        </span>
        <a href={callHref(id, call)}>{callName(call)}</a>
        {isFirst && <Tag tone="good">{t('First appeared here', '最早出現在這裡')}</Tag>}
        {resent > 0 && (
          <span class="muted">
            {t(`sent again as history in ${plural(resent, 'request')}`, `之後有 ${count(resent)} 個請求把它當歷史重送`)}
          </span>
        )}
      </p>
      <InContext text={text} pattern={pattern} />
    </li>
  );
}

function Places({ phrase }: { phrase: string }) {
  const { run } = useRun();
  const places = useMemo(() => traceText(run, phrase), [run, phrase]);
  const [limit, setLimit] = useState(PAGE);
  const pattern = patternOf(phrase);
  return (
    <>
      <p role="status" class={places.length > 0 ? 'muted' : 'note'}>
        {places.length > 0
          ? t(`Found in ${plural(places.length, 'place')}, in order.`, `依序出現在 ${count(places.length)} 個地方。`)
          : t(
              'No request or reply that can be read holds this text. Try a shorter piece of it.',
              '能解讀的請求和回覆裡都沒有這段文字，可以試試較短的片段。',
            )}
      </p>
      <ol class="plain trace-places">
        {places.slice(0, limit).map((place, position) => (
          <PlaceView key={position} place={place} isFirst={position === 0} pattern={pattern} />
        ))}
      </ol>
      {places.length > limit && <ShowMore onClick={() => setLimit(limit + PAGE)} />}
    </>
  );
}

export function Trace({ phrase }: { phrase: string }) {
  const { id } = useRun();
  function submit(event: Event) {
    event.preventDefault();
    setTyped(null);
    go(traceHref(id, typed.trim()));
  }
  // A field of one line would drop the line breaks, and join the words on either side.
  const [typed, setTyped] = useVisitState('trace', phrase.replace(/\s+/g, ' '));
  return (
    <Card title={t('Trace a text', '追蹤一段文字')}>
      <form class="row trace-form" onSubmit={submit}>
        <label class="grow roomy">
          <span class="muted">
            {t(
              'Type a phrase, or select text in any view of this run',
              '輸入一段文字，或在這次跑程的任何檢視中選取文字',
            )}
          </span>
          <input
            type="search"
            autocomplete="off"
            value={typed}
            onInput={({ currentTarget }) => setTyped(currentTarget.value)}
          />
        </label>
        <button type="submit">{t('Trace', '追蹤')}</button>
      </form>
      {phrase && <Places key={phrase} phrase={phrase} />}
    </Card>
  );
}
