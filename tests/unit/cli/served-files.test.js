import { realpathSync } from 'node:fs';
import path from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { ServedFiles } from '../../../src/cli/server/served-files.ts';
import { journalFile } from '../../../src/formats/journal/file.ts';
import { scratch } from '../../support/files.js';
import { fullRun, recordingOf } from '../../support/runs.js';

test('a scan at any moment of a read still leads to the run', async () => {
  const folder = realpathSync(scratch({ 'run.jsonl': journalFile({ ...recordingOf(fullRun().rec), id: 'run' }) }));
  const files = new ServedFiles({ files: [], folders: [folder] }, () => {});
  onTestFinished(() => files.close());
  const reading = files.refresh(files.add(path.join(folder, 'run.jsonl')));
  for (; !files.get('run'); await setImmediate()) expect(files.scan()).toBe(true);
  await reading;
  expect(files.scan()).toBe(false);
});
