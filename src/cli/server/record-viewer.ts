// The viewer of `record --open`.
import { warn } from '../output.ts';
import type { LiveRun } from '../recording/live-run.ts';
import { SIGNALS } from '../recording/run-command.ts';
import { showViewer } from './open-browser.ts';
import type { ViewerFlags } from './options.ts';
import { resolveOutput, serveViewer } from './serve-viewer.ts';

export interface RecordViewer {
  followLive(run: LiveRun): void;
  /** A command that ended by itself leaves the viewer up until Ctrl+C. One that the user stopped takes it along. */
  finish(): Promise<void>;
  close(): void;
}

export async function openRecordViewer(
  command: string[],
  options: ViewerFlags & { out: string; checks?: string; prices?: string },
): Promise<RecordViewer> {
  const { out, port, checks, prices } = options;
  const viewer = await serveViewer({ ...(await resolveOutput(out)), port, checks, prices, command, isRecording: true });
  await showViewer(viewer.url, options);
  let wasStopped = false;
  const stopped = new Promise<void>((resolve) => {
    for (const signal of SIGNALS)
      process.once(signal, () => {
        wasStopped = true;
        resolve();
      });
  });
  return {
    followLive: viewer.followLive,
    close: viewer.close,
    async finish() {
      viewer.endRecording();
      if (wasStopped || !(await viewer.hasRuns())) return;
      warn(`The command has ended. The viewer stays at ${viewer.url} until you press Ctrl+C.`);
      await stopped;
    },
  };
}
