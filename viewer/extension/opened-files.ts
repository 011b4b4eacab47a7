import { APPS } from '../../src/apps/index.ts';
import { importAll } from '../../src/archive/import.ts';
import { store } from '../../src/extension/store.ts';
import { bytesOfFile } from '../shared/files.ts';
import { t } from '../shared/language.ts';
import { go, href } from '../shared/router.ts';
import { withProgress } from '../shared/toasts.tsx';

/**
 * Called by `crew-recorder open FILE…`. It shows the run, or the list if there are several. For each file it returns
 * the reason why it could not be stored, or null.
 */
export async function openFiles(files: File[]): Promise<(string | null)[]> {
  const problems = new Map<string, string>();
  const sources = files.map((file) => ({ name: file.name, read: () => bytesOfFile(file) }));
  let opened: ReturnType<typeof importAll> | undefined;
  await withProgress(t('Importing…', '匯入中…'), (onProgress) => {
    opened = importAll(store, sources, { onProgress, onProblem: (name, cause) => problems.set(name, cause.en) }, APPS);
    return opened;
  });
  const [only, ...others] = new Set((await opened)?.items.map(({ id }) => id));
  go(only && others.length === 0 ? href('run', only) : href('runs'), true);
  return files.map(({ name }) => problems.get(name) ?? null);
}
