// One worker lasts as long as the viewer. Terminating a worker after each search could interrupt its database writes.
import { UserError } from '../../../src/util/text.ts';
import type { Filters, Job, Progress, RunSearch, SearchMessage } from './jobs.ts';

export function searchInWorker(startWorker: () => Worker): RunSearch {
  let current: Worker | undefined;
  function runningWorker(): Worker {
    if (current) return current;
    const worker = startWorker();
    // A worker that could not load answers nothing, so the next job starts another.
    worker.addEventListener('error', () => {
      worker.terminate();
      if (current === worker) current = undefined;
    });
    current = worker;
    return worker;
  }
  return {
    warmUp: runningWorker,
    summarise: (ids) => runningWorker().postMessage({ type: 'summarise', ids } satisfies Job),
    find: (filters, onProgress, signal) => find(runningWorker(), filters, onProgress, signal),
  };
}

function find(
  worker: Worker,
  filters: Filters,
  onProgress: (soFar: Progress) => void,
  signal: AbortSignal,
): Promise<Progress> {
  const [{ port1, port2 }, ended] = [new MessageChannel(), new AbortController()];
  const result = new Promise<Progress>((resolve, reject) => {
    const whileSearching = { signal: ended.signal };
    const broke = () =>
      reject(new UserError('The background search stopped or could not start.', '背景工作中斷或無法啟動。'));
    worker.addEventListener('error', broke, whileSearching);
    signal.addEventListener('abort', () => reject(signal.reason), whileSearching);
    let matches: Progress['matches'] = [];
    port1.onmessage = ({ data }: MessageEvent<SearchMessage>) => {
      if ('error' in data) return reject(new UserError(data.error.en, data.error.zh));
      matches = [...matches, ...data.matches];
      (data.done === data.total ? resolve : onProgress)({ ...data, matches });
    };
    worker.postMessage({ type: 'search', filters, port: port2 } satisfies Job, [port2]);
  });
  return result.finally(() => {
    ended.abort();
    port1.postMessage('stop');
    port1.close();
  });
}
