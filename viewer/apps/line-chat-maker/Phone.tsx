import { useEffect, useState } from 'preact/hooks';
import type { SafeEmbed } from '../../../src/export/embed.ts';
import { ErrorMessage, Loading } from '../../shared/components.tsx';
import { t } from '../../shared/language.ts';
import { useAsync } from '../../shared/use-async.ts';
import { Chat } from './Chat.tsx';
import { useAppRun } from './context.ts';

const MESSAGE_MS = 500;

// The frame runs no script, and this keeps it from loading anything.
const POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";
const FRAME_STYLE =
  ':root{color-scheme:light dark}body{margin:0;overflow:hidden}.lcm-embed{margin:8px auto!important;padding:0 6px}.lcm-embed .phone{max-width:100%;box-shadow:none!important}';

function EmbedFrame({ embed, shown, onRows }: { embed: SafeEmbed; shown: number; onRows(rows: number): void }) {
  const [page, setPage] = useState<Document | null>(null);
  useEffect(() => {
    const chat = page?.querySelector<HTMLElement>('.line-chat');
    if (!chat) return;
    const rows = [...chat.children] as HTMLElement[];
    for (const [position, row] of rows.entries()) row.style.display = position < shown ? '' : 'none';
    Object.assign(chat, { tabIndex: 0, scrollTop: chat.scrollHeight });
    onRows(rows.length);
  }, [page, shown, onRows]);
  const source = `<!doctype html><meta http-equiv="Content-Security-Policy" content="${POLICY}"><style>${embed.css}</style><style>${FRAME_STYLE}</style>${embed.html}`;
  return (
    <iframe
      class="embed"
      title={t("The app's own embed", '應用程式自己的嵌入畫面')}
      sandbox="allow-same-origin"
      srcdoc={source}
      style={{ height: `${(page?.body.scrollHeight ?? 800) + 24}px` }}
      onLoad={({ currentTarget }) => setPage(currentTarget.contentDocument)}
    />
  );
}

export function Phone() {
  const {
    run: { script, recording },
    embed: readEmbed,
  } = useAppRun();
  const { value: embed, error } = useAsync(async () => readEmbed(), [recording.pageHtml]);
  const [embedRows, setEmbedRows] = useState(0);
  const [position, setPosition] = useState(Number.POSITIVE_INFINITY);
  const [playing, setPlaying] = useState(false);
  const total = embed ? embedRows : script.messages.length;
  const shown = Math.min(position, total);
  const isPlaying = playing && shown < total;
  useEffect(() => {
    const timer = isPlaying ? setTimeout(() => setPosition(shown + 1), MESSAGE_MS) : undefined;
    return () => clearTimeout(timer);
  }, [isPlaying, shown]);
  function togglePlaying() {
    if (shown === total) setPosition(0);
    setPlaying(!isPlaying);
  }
  if (embed === undefined) return error ? <ErrorMessage error={error} /> : <Loading />;
  return (
    <div class="phone stack tight">
      <div class="row">
        <button type="button" class="primary" disabled={total === 0} onClick={togglePlaying}>
          {isPlaying ? t('Pause', '暫停') : t('Play', '播放')}
        </button>
        <input
          class="grow"
          type="range"
          min={0}
          max={total}
          value={shown}
          aria-label={t('Messages shown', '顯示的訊息數')}
          onInput={({ currentTarget }) => setPosition(currentTarget.valueAsNumber)}
        />
        <span class="muted">
          {shown} / {total}
        </span>
      </div>
      {embed ? (
        <EmbedFrame embed={embed} shown={position} onRows={setEmbedRows} />
      ) : (
        <>
          <Chat script={script} rows={script.messages.slice(0, shown).map((message) => ({ message }))} />
          <p class="muted">
            {t(
              'This recording does not include the app’s own rendering of the chat, so this is a simplified drawing.',
              '這份錄製檔沒有應用程式自己的對話畫面，所以這裡是簡易版本。',
            )}
          </p>
        </>
      )}
    </div>
  );
}
