import type { FileToImport, ImportResult } from '../../src/archive/import.ts';
import { importSummary } from '../../src/archive/summary.ts';
import { harNameOfZip } from '../../src/formats/har/body-files.ts';
import { isZip } from '../../src/util/decode-file.ts';
import { unique } from '../../src/util/json.ts';
import { UserError } from '../../src/util/text.ts';
import { ability, host, source } from '../host/host.ts';
import { bytesOfFile } from '../shared/files.ts';
import { t, tr } from '../shared/language.ts';
import { go, href } from '../shared/router.ts';
import { type ReportProgress, showToast, withProgress } from '../shared/toasts.tsx';
import { withArchiveProgress } from './archive-progress.ts';

const unreadable = (name: string, en: string, zh: string): FileToImport[] => [
  { name, read: () => Promise.reject(new UserError(en, zh)) },
];

async function sourcesInZip(file: File): Promise<FileToImport[]> {
  const entries = await (await import('./zip.ts')).zipEntries(file).catch(() => null);
  if (!entries) return unreadable(file.name, 'The archive is damaged or cut short.', '壓縮檔已損壞或不完整。');
  const sources = entries.map((entry) => ({
    ...entry,
    isExtra: !/\.(jsonl?|har)$/i.test(entry.name) || entry.name.startsWith('__MACOSX/'),
    savedAs: entry.name === 'har.har' ? harNameOfZip(file.name) : undefined,
  }));
  if (sources.some(({ isExtra }) => !isExtra)) return sources;
  return unreadable(file.name, 'The archive holds no recording, HAR or bench.', '壓縮檔裡沒有錄製檔、HAR 或評測。');
}

/** Each zip is imported as its own batch. All other files form the last batch. */
async function batchesOf(files: File[]): Promise<FileToImport[][]> {
  const archives: FileToImport[][] = [];
  const loose: FileToImport[] = [];
  for (const file of files) {
    // An unreadable item, such as a dropped folder, is reported later, when it is imported.
    const head = await bytesOfFile(file.slice(0, 4)).catch(() => new Uint8Array());
    if (isZip(head) || /\.zip$/i.test(file.name)) archives.push(await sourcesInZip(file));
    else loose.push({ name: file.name, read: () => bytesOfFile(file) });
  }
  return [...archives, loose];
}

/** Returns the address to show next: the Storage page if a site needs permission, or else the last imported item. */
async function importBatches(batches: FileToImport[][], report: ReportProgress): Promise<string | null> {
  const imports: ImportResult[] = [];
  await withArchiveProgress(report, async (observer) => {
    for (const sources of batches) imports.push(await ability(source.importAll)(sources, observer));
  });
  const named = unique(imports.flatMap(({ sites }) => sites));
  const { added = [], waiting = [] } = (await host.restoreSites?.(named)) ?? {};
  const summary = importSummary(imports, { added, waiting });
  if (summary) showToast({ text: tr(summary) });
  if (waiting.length > 0) return href('storage');
  const last = imports.flatMap(({ items }) => items).findLast(({ isInBin }) => !isInBin);
  return last ? href(last.kind, last.id) : null;
}

export const importSources = (sources: FileToImport[], report: ReportProgress): Promise<unknown> =>
  importBatches([sources], report);

export const importFiles = (files: File[]): Promise<void> =>
  withProgress(t('Importing…', '匯入中…'), async (report) => {
    const begunAt = location.hash;
    const batches = await batchesOf(files);
    const address = await importBatches(batches, report);
    // Do not navigate if the user moved to another page during a long import.
    const isSingle = batches.flat().filter(({ isExtra }) => !isExtra).length === 1;
    if (address && (location.hash === begunAt || isSingle)) go(address);
  });
