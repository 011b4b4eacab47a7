// Runs before the program's own code, in each of its processes and threads. It is bundled into one file.
import { createRequire } from 'node:module';
import { wrapFetch } from '../capture/wrap-fetch.ts';
import { handOn } from './hand-on.ts';
import { linkTo } from './link.ts';
import { type PreloadSettings, type ReplayModule, SETTINGS_VARIABLE } from './settings.ts';
import { tapCalls } from './tap.ts';

function start(settings: PreloadSettings): void {
  const { preload, journal, replay } = settings;
  handOn(settings);
  if (replay !== undefined) {
    const { answering }: ReplayModule = createRequire(preload)('./replay.cjs');
    globalThis.fetch = answering(fetch, replay);
  }
  if (journal === undefined) return;
  const link = linkTo(journal);
  link.tell({ type: 'seen', what: 'node' });
  globalThis.fetch = wrapFetch(fetch, tapCalls(link));
}

const settings = process.env[SETTINGS_VARIABLE];
if (settings) start(JSON.parse(settings));
