import { writeBench } from '../../src/bench/results.ts';
import type { Body } from '../../src/core/bytes.ts';
import { shortName } from '../../src/core/recording/names.ts';
import { writeRecording } from '../../src/core/recording/write.ts';
import { explain } from '../../src/core/text.ts';
import { loadRecording } from '../../src/store/load.ts';
import { listRunIds } from '../../src/store/runs.ts';
import { store } from '../../src/store/shared.ts';
import { tr } from '../shared/language.ts';
import { loadBenches } from './bench/stored.ts';
import { download } from './files.ts';
import { type Report, tell } from './toasts.tsx';

const STAGING_FILE = 'archive.zip';

async function* everything(report: Report): AsyncGenerator<[string, Body]> {
  const ids = await listRunIds(store);
  for (const [position, id] of ids.entries()) {
    report(position, ids.length);
    let file: [string, Body] | null = null;
    try {
      const recording = await loadRecording(store, id);
      file = recording && [`runs/run-${shortName(recording)}-${id}.json`, writeRecording(recording)];
    } catch (error) {
      tell({ text: `${id}: ${tr(explain(error))}`, isError: true });
    }
    if (file) yield file;
  }
  for (const bench of await loadBenches()) yield [`benches/bench-${bench.id}.json`, writeBench(bench)];
}

/** The zip is staged on disk, in the browser's private file system, so memory holds one run at a time. */
export async function exportArchive(report: Report): Promise<void> {
  const { zipToStream } = await import('./zip.ts');
  const staged = await (await navigator.storage.getDirectory()).getFileHandle(STAGING_FILE, { create: true });
  await zipToStream(await staged.createWritable(), everything(report));
  download(`crew-recorder-${new Date().toISOString().slice(0, 10)}.zip`, await staged.getFile());
}

/** A page cannot tell when its download has ended, so the staged copy stays until it is this old. */
export async function removeStagedArchive(olderThanMs: number): Promise<void> {
  const folder = await navigator.storage.getDirectory();
  const staged = await folder.getFileHandle(STAGING_FILE).catch(() => null);
  if (staged && Date.now() - (await staged.getFile()).lastModified >= olderThanMs)
    await folder.removeEntry(STAGING_FILE);
}
