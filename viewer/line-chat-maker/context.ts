import { type AppRun, asAppRun } from '../../src/profiles/line-chat-maker/run.ts';
import { type ShownRun, useRun } from '../run/context.ts';

export function useAppRun(): ShownRun & { run: AppRun } {
  const shown = useRun();
  return { ...shown, run: asAppRun(shown.run) };
}
