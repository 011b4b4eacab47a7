import { benchFromJson, isBenchJson } from '../../src/bench/bench.ts';
import type { Bytes } from '../../src/core/bytes.ts';
import { readJsonFile } from '../../src/core/files.ts';
import { explain, plural, say, type Text } from '../../src/core/text.ts';
import { readRunJson } from '../../src/line-chat-maker/read-file.ts';
import { importRecording } from '../../src/store/save.ts';
import { store } from '../../src/store/shared.ts';
import { t, tr } from '../shared/language.ts';
import { go, href } from '../shared/router.ts';
import { importBench } from './bench/stored.ts';
import { bytesOfFile } from './files.ts';
import { attempt, type Report, tell } from './toasts.tsx';
import type { ZipEntry } from './zip.ts';

export interface Source extends ZipEntry {
  /** The grid, where it is kept apart from a recording that lost it. */
  picture?(): Promise<Bytes | null>;
}

async function sourcesIn(file: File): Promise<Source[]> {
  if (!/\.zip$/i.test(file.name)) return [{ name: file.name, read: () => bytesOfFile(file) }];
  try {
    const entries = await (await import('./zip.ts')).zipEntries(file);
    return entries.filter(({ name }) => /\.(json|har)$/i.test(name) && !name.startsWith('__MACOSX/'));
  } catch {
    const cause = tr(say('The archive is damaged or cut short.', '壓縮檔已損壞或不完整。'));
    return [{ name: file.name, read: () => Promise.reject(new Error(cause)) }];
  }
}

async function importOne({ name, read, picture }: Source): Promise<{ address: string; added: boolean; notes: Text[] }> {
  const value = readJsonFile(await read());
  if (isBenchJson(value)) {
    const bench = benchFromJson(value);
    return { ...(await importBench(bench)), address: href('bench', bench.id), notes: [] };
  }
  const { recording, notes } = readRunJson(value, name.split('/').at(-1));
  const { id, added } = await importRecording(store, {
    ...recording,
    picture: recording.picture ?? (await picture?.()) ?? null,
  });
  return { address: href('run', id), added, notes };
}

/** One bad file is named, and stops no other. It gives the address of the last thing that was read. */
export async function importSources(sources: Source[], report: Report): Promise<string | null> {
  const problems: string[] = [];
  let [added, known] = [0, 0];
  let address: string | null = null;
  for (const [position, source] of sources.entries()) {
    const { name } = source;
    report(position, sources.length);
    try {
      const outcome = await importOne(source);
      problems.push(...outcome.notes.map((note) => `${name}: ${tr(note)}`));
      address = outcome.address;
      if (outcome.added) added++;
      else known++;
    } catch (error) {
      problems.push(`${name}: ${tr(explain(error))}`);
    }
  }
  if (problems.length > 0) tell({ text: problems.join('\n'), isError: true });
  const already = known ? t(` ${known} already here.`, `${known} 個原本就有。`) : '';
  if (address || problems.length === 0)
    tell({ text: t(`Imported ${plural(added, 'file')}.`, `已匯入 ${added} 個檔案。`) + already });
  return address;
}

export const importFiles = (files: File[]): Promise<void> =>
  attempt(t('Importing…', '匯入中…'), async (report) => {
    const address = await importSources((await Promise.all(files.map(sourcesIn))).flat(), report);
    if (address) go(address);
  });
