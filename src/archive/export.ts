import { titleOf } from '../analysis/overview/titles.ts';
import { writeBench } from '../experiments/results.ts';
import { runFile } from '../formats/compact-file.ts';
import { writeLargeJsonFile } from '../formats/large-json.ts';
import { shortName } from '../model/recording-names.ts';
import type { App } from '../model/run.ts';
import { listBin } from '../store/bin.ts';
import type { Store } from '../store/database.ts';
import { loadRecording } from '../store/load.ts';
import { allRegroupings } from '../store/regroup.ts';
import { getRunRow, listRunIds } from '../store/runs.ts';
import { readSetting } from '../store/settings.ts';
import type { Body } from '../util/bytes.ts';
import { explain, say, type Text } from '../util/text.ts';
import { storedBenches } from './benches.ts';
import { isEmptyManifest, MANIFEST_FILE, type Manifest, manifestToJson } from './manifest.ts';
import type { ProgressListener } from './observer.ts';

export type ArchiveFile = [name: string, content: Body];

const leftOut = (cause: Text): Text => say(`Left out of the archive. ${cause.en}`, `未放入封存檔。${cause.zh}`);

async function readManifest(store: Store): Promise<Manifest> {
  return {
    bin: Object.fromEntries((await listBin(store)).map(({ id, deletedAt = store.now() }) => [id, deletedAt])),
    regroupings: await allRegroupings(store),
    roleNames: await readSetting(store, 'roleNames'),
    checks: await readSetting(store, 'checks'),
    prices: await readSetting(store, 'prices'),
    sites: await readSetting(store, 'sites'),
  };
}

async function archivedRun(
  store: Store,
  id: string,
  folder: string,
  observer: ProgressListener,
): Promise<ArchiveFile | null> {
  try {
    const recording = await loadRecording(store, id);
    if (!recording) return null;
    const { extension, content } = runFile(recording);
    return [`${folder}/run-${shortName(recording)}-${id}.${extension}`, content];
  } catch (error) {
    const row = await getRunRow(store, id);
    observer.onProblem(row ? titleOf(row) : id, leftOut(explain(error)));
    return null;
  }
}

/** All that the user made, one file at a time, so that memory never holds two runs. */
export async function* archiveFiles(
  store: Store,
  observer: ProgressListener,
  apps: App[],
): AsyncGenerator<ArchiveFile> {
  const [manifest, listed] = await Promise.all([readManifest(store), listRunIds(store)]);
  let hasJournal = false;

  const ids = [...new Set([...listed, ...Object.keys(manifest.bin)])];
  for (const [position, id] of ids.entries()) {
    observer.onProgress(position, ids.length);
    const file = await archivedRun(store, id, Object.hasOwn(manifest.bin, id) ? 'bin' : 'runs', observer);
    if (file) yield file;
    hasJournal ||= file?.[0].endsWith('.jsonl') ?? false;
  }
  // The manifest's version makes an older release refuse the archive, where it would pass over a journal in silence.
  if (hasJournal || !isEmptyManifest(manifest)) yield [MANIFEST_FILE, writeLargeJsonFile(manifestToJson(manifest))];

  const { benches, invalid } = await storedBenches(store, apps);
  for (const { record, cause } of invalid) observer.onProblem(`bench-${record.id}`, leftOut(cause));
  for (const bench of benches) yield [`benches/bench-${bench.id}.json`, writeBench(bench)];
}
