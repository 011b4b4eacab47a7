import { useMemo } from 'preact/hooks';
import { say, type Text } from '../../src/core/text.ts';
import { partsOf } from '../../src/providers/request.ts';
import type { ApiRequest } from '../../src/providers/types.ts';
import { t, tr } from '../shared/language.ts';
import { TextDiff } from '../shared/TextDiff.tsx';

export const PART_NAMES = {
  system: say('System prompt', '系統提示'),
  tools: say('Tools', '工具'),
  model: say('Model', '模型'),
  settings: say('Settings', '設定'),
};

export const messageName = (position: number, role: string): Text =>
  say(`Message ${position + 1} (${role})`, `訊息 ${position + 1}（${role}）`);

const indented = (value: unknown): string => JSON.stringify(value, null, 2);

function changesBetween(recorded: ApiRequest, changed: ApiRequest) {
  const [old, now] = [partsOf(recorded), partsOf(changed)];
  return [
    { name: PART_NAMES.system, before: old.system, after: now.system },
    ...old.messages.map(({ role, text }, position) => ({
      name: messageName(position, role),
      before: text,
      after: now.messages[position]?.text ?? '',
    })),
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
      {changes.map(({ name, before, after }) => (
        <div key={name.en} class="stack tight">
          <h3>{tr(name)}</h3>
          <TextDiff before={before} after={after} />
        </div>
      ))}
    </>
  );
}
