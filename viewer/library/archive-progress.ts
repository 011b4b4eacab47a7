import type { ProgressListener } from '../../src/archive/observer.ts';
import { tr } from '../shared/language.ts';
import { type ReportProgress, showToast } from '../shared/toasts.tsx';

/** Shows the progress of an export or an import, and at its end one message with every item that had a problem. */
export async function withArchiveProgress<Result>(
  report: ReportProgress,
  work: (observer: ProgressListener) => Promise<Result>,
): Promise<Result> {
  const problems: string[] = [];
  try {
    return await work({ onProgress: report, onProblem: (item, cause) => problems.push(`${item}: ${tr(cause)}`) });
  } finally {
    if (problems.length > 0) showToast({ text: problems.join('\n'), isError: true });
  }
}
