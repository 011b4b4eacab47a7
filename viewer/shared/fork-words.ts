import type { ForkedPart } from '../../src/model/recording.ts';
import { say, type Text } from '../../src/util/text.ts';
import { t, tr } from './language.ts';

const PARTS: Record<ForkedPart, Text> = {
  reply: say('the reply', '回覆'),
  system: say('the system prompt', '系統提示'),
  messages: say('the messages', '訊息'),
  tools: say('the tools', '工具'),
  model: say('the model', '模型'),
  settings: say('the settings', '設定'),
};

/** A fork's change, as a sentence. */
export function changeText(changed: ForkedPart[]): string {
  const names = changed.map((part) => tr(PARTS[part]));
  return names.length > 0
    ? t(`Changed: ${names.join(', ')}.`, `修改了：${names.join('、')}。`)
    : t('Nothing is changed, so the call is asked afresh.', '沒有任何修改，只是重新詢問一次。');
}
