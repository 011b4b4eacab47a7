import type { RenderableProps } from 'preact';
import type { Run } from '../../../src/model/run.ts';
import { RunContext } from '../../run/context.ts';
import { NO_APP_VIEWS } from '../../shared/app-views.ts';
import { t } from '../../shared/language.ts';

export const sideName = (side: 'a' | 'b'): string =>
  side === 'a' ? t('First run', '第一次跑程') : t('Second run', '第二次跑程');

/** Lets a run's own views draw a part of it, read only. */
export const InRun = ({ run, children }: RenderableProps<{ run: Run }>) => (
  <RunContext.Provider value={{ id: run.recording.id, run, views: NO_APP_VIEWS, embed: () => null }}>
    {children}
  </RunContext.Provider>
);
