import type { Trial } from '../../../src/experiments/bench.ts';
import { ToolCalls } from '../../run/Messages.tsx';
import { t } from '../../shared/language.ts';
import { ModelText } from '../../shared/ModelText.tsx';

export const TrialReply = ({ trial: { text, error, toolCalls = [] } }: { trial: Trial }) => (
  <>
    {text === null && <p class="note error">{error}</p>}
    {text && <ModelText text={text} preview={700} />}
    {text === '' && toolCalls.length === 0 && <p class="muted">{t('The reply is empty.', '回覆是空的。')}</p>}
    <ToolCalls toolCalls={toolCalls.map((toolCall) => ({ id: '', ...toolCall }))} />
  </>
);
