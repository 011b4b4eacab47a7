import { useLayoutEffect, useRef } from 'preact/hooks';
import { LastWork } from '../../run/LastWork.tsx';
import { ResultCard } from '../../run/Made.tsx';
import { t } from '../../shared/language.ts';
import { href } from '../../shared/router.ts';
import { Chat } from './Chat.tsx';
import { useAppRun } from './context.ts';

/** The finished chat, scrolled to its start. A run that built no chat shows its last draft instead. */
export function FinishedChat() {
  const {
    id,
    run: { script },
  } = useAppRun();
  const frame = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => frame.current?.querySelector('.chat')?.scrollTo(0, 0), [script]);
  if (script.messages.length === 0) return <LastWork />;
  return (
    <ResultCard link={<a href={href('run', id, 'phone')}>{t('Play it', '播放對話')}</a>}>
      <div ref={frame} class="made-chat">
        <Chat script={script} rows={script.messages.map((message) => ({ message }))} />
      </div>
    </ResultCard>
  );
}
