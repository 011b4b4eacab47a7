import { readFileSync } from 'node:fs';
import { globSync } from 'tinyglobby';

const FOLDER = 'src/capture/python';

/**
 * Ships the Python hook beside the command line, as it is.
 * @type {import('vite').Plugin}
 */
export const pythonHook = {
  name: 'python-hook',
  generateBundle() {
    for (const file of globSync('**/*.py', { cwd: FOLDER }))
      this.emitFile({ type: 'asset', fileName: `python/${file}`, source: readFileSync(`${FOLDER}/${file}`) });
  },
};
