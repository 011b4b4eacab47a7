import { say, type Text } from '../../../util/text.ts';
import type { AppActionKind } from '../constants.ts';

export const ACTION_NAMES: Record<AppActionKind, Text> = {
  write: say('Write', '劇本強化'),
  build: say('Build', '開始製作'),
  'fine-tune': say('Fine-tune', '微調'),
  pictures: say('Pictures', 'AI 補圖'),
  regenerate: say('Regenerate one cell', '單格重生'),
  recover: say('Recover pictures', '取回補圖'),
  upload: say('Upload a grid', '上傳格盤'),
};
