import { type AppRun, asAppRun } from '../../../src/apps/line-chat-maker/analysis/run.ts';
import { type ShownRun, useRun } from '../../run/context.ts';

export function useAppRun(): ShownRun & { run: AppRun } {
  const shown = useRun();
  return { ...shown, run: asAppRun(shown.run) };
}
