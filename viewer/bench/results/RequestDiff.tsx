import { diffArrays } from 'diff';
import { useMemo } from 'preact/hooks';
import type { ApiRequest } from '../../../src/model/provider.ts';
import { partsOf, type RequestParts } from '../../../src/providers/writing/request.ts';
import { say, type Text } from '../../../src/util/text.ts';
import { t, tr } from '../../shared/language.ts';
import { TextDiff } from '../../shared/TextDiff.tsx';

export const PART_NAMES = {
  system: say('System prompt', '系統提示'),
  tools: say('Tools', '工具'),
  model: say('Model', '模型'),
  settings: say('Settings', '設定'),
};

export const messageName = (position: number, role: string): Text =>
  say(`Message ${position + 1} (${role})`, `訊息 ${position + 1}（${role}）`);

export const newMessageName = (role: string): Text => say(`New message (${role})`, `新訊息（${role}）`);

const indented = (value: unknown): string => JSON.stringify(value, null, 2);

type Messages = RequestParts['messages'];

/** Messages are lined up by their content, so that one that was added or removed does not shift the rest. */
function messageChanges(old: Messages, now: Messages) {
  const runs = diffArrays(old, now, { comparator: (a, b) => a.role === b.role && a.text === b.text });
  return runs.flatMap(({ value, added, removed }, at) => {
    const rewrites = removed && runs[at + 1]?.added ? (runs[at + 1]?.value ?? []) : [];
    const replaced = added && runs[at - 1]?.removed ? (runs[at - 1]?.value ?? []) : [];
    return value.flatMap((message, offset) => {
      const { role, text } = message;
      if (added) return replaced[offset]?.role === role ? [] : { name: newMessageName(role), before: '', after: text };
      const after = rewrites[offset]?.role === role ? rewrites[offset].text : '';
      return removed ? { name: messageName(old.indexOf(message), role), before: text, after } : [];
    });
  });
}

function changesBetween(recorded: ApiRequest, changed: ApiRequest) {
  const [old, now] = [partsOf(recorded), partsOf(changed)];
  return [
    { name: PART_NAMES.system, before: old.system, after: now.system },
    ...messageChanges(old.messages, now.messages),
    { name: PART_NAMES.tools, before: indented(old.tools), after: indented(now.tools) },
    { name: PART_NAMES.model, before: old.model, after: now.model },
    { name: PART_NAMES.settings, before: indented(old.settings), after: indented(now.settings) },
  ].filter(({ before, after }) => before !== after);
}

export function RequestDiff({ recorded, changed }: { recorded: ApiRequest; changed: ApiRequest }) {
  const changes = useMemo(() => changesBetween(recorded, changed), [recorded, changed]);
  if (changes.length === 0) return <p class="muted">{t('Nothing is changed.', '沒有任何修改。')}</p>;
  return (
    <>
      {changes.map(({ name, before, after }, position) => (
        <div key={position} class="stack tight">
          <h3>{tr(name)}</h3>
          <TextDiff before={before} after={after} />
        </div>
      ))}
    </>
  );
}
