import type { Text } from '../util/text.ts';

/** How an export or an import tells of its course. A problem is with one item, and the work goes on. */
export interface ProgressListener {
  onProgress(done: number, total: number): void;
  onProblem(item: string, cause: Text): void;
}
