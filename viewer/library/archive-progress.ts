import type { Observer } from '../../src/archive/observer.ts';
import { tr } from '../shared/language.ts';
import { type Report, tell } from '../shared/toasts.tsx';

/** Shows the progress of an export or an import, and at its end one message with every item that had a problem. */
export async function observing<Result>(
  report: Report,
  work: (observer: Observer) => Promise<Result>,
): Promise<Result> {
  const problems: string[] = [];
  try {
    return await work({ onProgress: report, onProblem: (item, cause) => problems.push(`${item}: ${tr(cause)}`) });
  } finally {
    if (problems.length > 0) tell({ text: problems.join('\n'), isError: true });
  }
}
