import { count, plural } from '../../src/util/text.ts';
import { useSource } from '../host/use-source.ts';
import { t, tr } from '../shared/language.ts';
import { ask, changes } from './connection.ts';

const MOST_PROBLEMS_LISTED = 100;

const useStatus = () => useSource(() => ask('status', {}), []).value;

export function Welcome() {
  const status = useStatus();
  if (!status) return null;
  const folders = status.folders.join(', ');
  return (
    <section class="card stack welcome">
      <h1>{status.isRecording ? t('Waiting for the first call', '等待第一次呼叫') : t('No runs yet', '還沒有跑程')}</h1>
      <p>
        {status.isRecording
          ? t(
              'Use your program as you normally do. Each call to a model appears here as it starts.',
              '照平常的方式使用你的程式。每次呼叫模型，一開始就會出現在這裡。',
            )
          : t(`A run appears here as soon as it is saved in ${folders}.`, `跑程一存進 ${folders}，就會出現在這裡。`)}
      </p>
    </section>
  );
}

export function ServerNotice() {
  const { problems = [] } = useStatus() ?? {};
  if (!changes.isConnected.value)
    return (
      <p class="note warning" role="alert">
        {t(
          'The viewer’s server has stopped. What you saved is on disk. To go on, run crew-recorder open on the same files, and open the address that it prints.',
          '檢視器的伺服器已停止。你儲存的內容都在磁碟上。要繼續，請對同樣的檔案執行 crew-recorder open，再開啟它印出的網址。',
        )}
      </p>
    );
  if (problems.length === 0) return null;
  return (
    <details class="note warning file-problems" open={problems.length <= 3}>
      <summary>
        {t(`${plural(problems.length, 'file')} cannot be read`, `有 ${count(problems.length)} 個檔案無法讀取`)}
      </summary>
      {problems.slice(0, MOST_PROBLEMS_LISTED).map(({ file, cause }) => (
        <p key={file}>
          <code title={file}>{file.split(/[\\/]/).at(-1)}</code> {tr(cause)}
        </p>
      ))}
    </details>
  );
}
