import path from 'node:path';

/** Not on a line of comment, where it is only an example. */
const LATE_IMPORT = /(?<!^\s*(?:\/?\*|\/\/).*)\bimport\((["'][^"']+["'])\)/gm;
const PURE_FOLDER = `${path.resolve('src').replaceAll(path.sep, '/')}/`;

/**
 * A standalone page is one script, and nothing in it can load late. The bundler would still wrap each module that a
 * late one needs and keep its unused parts, so this makes the imports plain, and says which modules only define things.
 * @type {import('vite').Plugin}
 */
export const oneScript = {
  name: 'one-script',
  enforce: 'post',
  config: () => ({ build: { rolldownOptions: { optimization: { inlineConst: { mode: 'all', pass: 3 } } } } }),
  transform(source, id) {
    if (id.includes('/node_modules/')) return /\/@?preact\//.test(id) ? null : { moduleSideEffects: false };
    /** @type {string[]} */
    const imports = [];
    const code = source.replace(LATE_IMPORT, (_, file) => {
      const name = `late$${imports.length}`;
      imports.push(`import * as ${name} from ${file};`);
      return `Promise.resolve(${name})`;
    });
    return { code: [code, ...imports].join('\n'), ...(id.startsWith(PURE_FOLDER) && { moduleSideEffects: false }) };
  },
};
