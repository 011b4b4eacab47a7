import { useMemo } from 'preact/hooks';
import { lastWorkOf } from '../../src/analysis/findings/last-work.ts';
import { roleOfCall } from '../../src/model/run.ts';
import { t } from '../shared/language.ts';
import { ModelText } from '../shared/ModelText.tsx';
import { Attachments } from './Attachments.tsx';
import { callName } from './CallLine.tsx';
import { callHref, useRun } from './context.ts';
import { ResultCard } from './Made.tsx';
import { textFrom } from './notes/source.ts';
import { RoleName } from './RoleName.tsx';

export function LastWork() {
  const { id, run } = useRun();
  const work = useMemo(() => lastWorkOf(run), [run]);
  if (!work)
    return (
      <ResultCard>
        <p class="muted">{t('No reply holds any text or picture.', '沒有任何回覆含有文字或圖片。')}</p>
      </ResultCard>
    );
  const { call, text, isLast } = work;
  const role = roleOfCall(run, call);
  return (
    <ResultCard link={<a href={callHref(id, call)}>{callName(call)}</a>}>
      <p class="muted">
        {isLast
          ? t('The last reply', '最後一則回覆')
          : t(
              "The last reply that is not a review or a framework's own call",
              '最後一則回覆（評審與框架自己的呼叫除外）',
            )}
        <br />
        {role && <RoleName role={role} />}
      </p>
      <section
        class="made-text stack tight"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
        tabIndex={0}
        aria-label={t('The reply', '回覆內容')}
        data-place="made"
        {...textFrom(call, 'reply')}
      >
        {text && <ModelText text={text} />}
        <Attachments attachments={call.reply.attachments} />
      </section>
    </ResultCard>
  );
}
