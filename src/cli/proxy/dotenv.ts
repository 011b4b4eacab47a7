import { readFile, stat } from 'node:fs/promises';
import { parseEnv } from 'node:util';
import { textOf } from '../../core/bytes.ts';
import { basesIn } from './bases.ts';

/**
 * A program's `.env` does not replace a variable that is set, as ours will be.
 * Its calls, and the key that is meant for another host, would then go to the default address.
 */
export async function refuseHiddenBases(file: string, env: NodeJS.ProcessEnv): Promise<void> {
  // A Python environment is often a folder of this name.
  if (!(await stat(file).catch(() => null))?.isFile()) return;
  const inFile = parseEnv(textOf(await readFile(file).catch(() => null))) as NodeJS.ProcessEnv;
  for (const { variable, url } of basesIn(env)) {
    const hidden = env[variable] === undefined && inFile[variable]?.replace(/\/$/, '');
    if (hidden && hidden !== url.href.replace(/\/$/, ''))
      throw new Error(
        `${file} sets ${variable}, but the proxy's address would take its place, and the calls would go to ${url.host}. Set ${variable} in the shell first, to where they should go.`,
      );
  }
}
