// Our own plain drawing of a script.
import { diffArrays } from 'diff';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Script } from '../../../src/apps/line-chat-maker/analysis/executor/script.ts';
import { asArray, asDisplay, asObject, asString, type JsonObject } from '../../../src/util/json.ts';
import { Fold } from '../../shared/components.tsx';
import { joined, messageCount } from '../../shared/format.ts';
import { t } from '../../shared/language.ts';

export interface ChatRow {
  message: JsonObject;
  change?: 'added' | 'removed';
  /** The cast that a removed message was written for. */
  people?: JsonObject[];
}

/** The fields that the model decides. The app fills in sides and people, so those do not count as changes. */
const comparableFields = ({ type, kind, side, text, time, read, imgDesc, quote, react }: JsonObject) =>
  JSON.stringify([
    type,
    kind || 'text',
    side === 'right',
    ...[text, time, read, imgDesc, quote, react].map((field) => field || ''),
  ]);

export function changedRows(before: Script, after: Script): ChatRow[] {
  const changes = diffArrays(before.messages.map(comparableFields), after.messages.map(comparableFields));
  let [old, kept] = [0, 0];
  return changes.flatMap(({ added, removed, count }): ChatRow[] => {
    const messages = removed ? before.messages.slice(old, old + count) : after.messages.slice(kept, kept + count);
    if (!added) old += count;
    if (!removed) kept += count;
    if (removed) return messages.map((message) => ({ message, change: 'removed', people: before.people }));
    return messages.map((message) => (added ? { message, change: 'added' } : { message }));
  });
}

function Content({ message }: { message: JsonObject }) {
  const { kind, img, imgDesc, text, dur, fname } = message;
  if (asString(img).startsWith('data:image/')) return <img src={asString(img)} alt={asDisplay(imgDesc)} />;
  const description = asDisplay(imgDesc) || t('no description', '沒有描述');
  if (kind === 'image')
    return (
      <em>
        [{t('Picture', '圖片')}: {description}]
      </em>
    );
  if (kind === 'sticker')
    return (
      <em>
        [{t('Sticker', '貼圖')}: {description}]
      </em>
    );
  if (kind === 'voice')
    return (
      <em>
        [{t('Voice', '語音')} {asDisplay(dur)}]
      </em>
    );
  return kind === 'file' ? (
    <em>
      [{t('File', '檔案')}: {asDisplay(fname)}]
    </em>
  ) : (
    asDisplay(text).slice(0, 2000)
  );
}

function Row({ row: { message, change }, people }: { row: ChatRow; people: JsonObject[] }) {
  const { type, side, personId, time, read, quote, react } = message;
  const mark = change && (
    <strong class="change">{change === 'added' ? t('+ added', '＋新增') : t('− removed', '－移除')}</strong>
  );
  if (type !== 'msg')
    return (
      <li class={`divider ${change ?? ''}`}>
        {asDisplay(message.text) || '⋯'} {mark}
      </li>
    );
  const name = side !== 'right' && asDisplay(people.find(({ id }) => id === personId)?.name);
  const reactions = asArray(react)
    .map(asString)
    .filter((reaction) => !reaction.startsWith('data:'))
    .join('');
  return (
    <li class={`${side === 'right' ? 'mine' : 'theirs'} ${change ?? ''}`}>
      <div class="bubble">
        {Boolean(quote) && <blockquote>{asDisplay(asObject(quote).text)}</blockquote>}
        <Content message={message} />
      </div>
      <small>
        {joined(name, asDisplay(read), asDisplay(time), reactions)} {mark}
      </small>
    </li>
  );
}

/** Whether every message was replaced, as happens when the first step overwrites the app's preset draft. */
function isReplaced(rows: ChatRow[]): boolean {
  const changes = new Set(rows.filter(({ message }) => message.type === 'msg').map(({ change }) => change));
  return changes.has('added') && changes.has('removed') && !changes.has(undefined);
}

function Rows({ rows, script }: { rows: ChatRow[]; script: Script }) {
  return (
    <ol class="plain">
      {rows.map((row, position) => (
        <Row key={position} row={row} people={row.people ?? script.people} />
      ))}
    </ol>
  );
}

/** Draws a chat, scrolled to the first change, or to the end if there is none. */
export function Chat({ script, rows }: { script: Script; rows: ChatRow[] }) {
  const replaced = isReplaced(rows) ? rows.filter(({ change }) => change === 'removed') : [];
  const scroller = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const box = scroller.current;
    const first = box?.querySelector<HTMLElement>('.added, .removed');
    box?.scrollTo(0, first ? first.offsetTop - 90 : box.scrollHeight);
  }, [script, rows.length]);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <section ref={scroller} class="chat" tabIndex={0} aria-label={t('The chat', '對話')}>
      <p class="chat-title">{asDisplay(script.settings.title) || t('The chat', '對話')}</p>
      {replaced.length > 0 && (
        <div class="replaced muted">
          <Fold title={t(`Replaced ${messageCount(replaced.length)}`, `取代了原本的 ${messageCount(replaced.length)}`)}>
            <Rows rows={replaced} script={script} />
          </Fold>
        </div>
      )}
      <Rows rows={replaced.length > 0 ? rows.filter(({ change }) => change !== 'removed') : rows} script={script} />
    </section>
  );
}
