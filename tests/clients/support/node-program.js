import { existsSync } from 'node:fs';
import path from 'node:path';

const FOLDER = path.resolve(import.meta.dirname, '..');

/** `.ci/run` installs them: npm install --prefix tests/clients --no-package-lock */
export const hasNodeClients = existsSync(path.join(FOLDER, 'node_modules/openai'));

/**
 * A row whose program is `source`. It has the provider's addresses as `http`, `https`, `h2c` and `proxy`, and loads a
 * package with `load(name)`.
 */
export const nodeProgram = (source, row = {}) => ({
  command: [process.execPath, 'main.mjs'],
  files: ({ http, https, h2c, proxy }) => ({
    'main.mjs': `import { createRequire } from 'node:module';
      const load = createRequire(${JSON.stringify(`${FOLDER}/`)});
      const { http, https, h2c, proxy } = ${JSON.stringify({ http, https, h2c, proxy })};
      const messages = [{ role: 'user', content: 'Say 你好' }];
      const chat = { model: 'gpt-4o', messages };
      const post = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(chat) };
      const print = async (pieces, textOf) => {
        let text = '';
        for await (const piece of await pieces) text += textOf(piece) ?? '';
        console.log(text);
      };
      ${source}`,
  }),
  ...row,
});
