import { existsSync } from 'node:fs';
import path from 'node:path';

function* folderAndParents(start: string): Generator<string> {
  yield start;
  if (path.dirname(start) !== start) yield* folderAndParents(path.dirname(start));
}

/** A recording is mostly kept inside its project, so the search goes up from its folder, and then tries the working one. */
export const findProjectFolder = (file: string, runFolder: string): string | null =>
  [...folderAndParents(path.resolve(runFolder)), process.cwd()].find((folder) => existsSync(path.join(folder, file))) ??
  null;
