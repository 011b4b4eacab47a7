import { parseExpectation } from '../../../src/experiments/expectation.ts';
import type { Choice } from '../../../src/model/provider.ts';
import { UserError } from '../../../src/util/text.ts';
import { debounce } from '../../shared/use-async.ts';

const TYPING_MS = 150;
const PATIENCE_MS = 2000;

const tooSlow = () =>
  new UserError(
    'This expression takes too long on the recorded reply. Avoid a repeat inside a repeat, such as (.*)*.',
    '這個表示式比對錄到的回覆時花太久。請避免重複裡再放重複，例如 (.*)*。',
  );

/**
 * Runs the pattern in a worker, because endless backtracking would hang the page, and would do so again after each
 * reload.
 */
export async function tryExpectation(source: string, { text, toolCalls }: Choice, signal: AbortSignal) {
  const pattern = parseExpectation(source);
  await debounce(TYPING_MS, signal);
  const worker = new Worker(new URL('./expectation-worker.ts', import.meta.url), { type: 'module' });
  return new Promise<boolean>((resolve, reject) => {
    worker.onerror = reject;
    worker.onmessage = ({ data }) => {
      if (data !== 'ready') return resolve(data);
      worker.postMessage([pattern, { text, toolCalls }]);
      setTimeout(() => reject(tooSlow()), PATIENCE_MS);
    };
  }).finally(() => worker.terminate());
}
