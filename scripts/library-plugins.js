import { pathToFileURL } from 'node:url';

/**
 * The brotli library spells its dictionary as an array of 120,000 numbers, which Node would parse at every start.
 * @type {import('vite').Plugin}
 */
export const compactDictionary = {
  name: 'compact-dictionary',
  load: {
    filter: { id: /\/brotli\/dec\/dictionary-data\.js$/ },
    async handler(file) {
      const { initData } = await import(pathToFileURL(file).href);
      return `export const initData = () => Buffer.from('${Buffer.from(initData()).toString('base64')}', 'base64');`;
    },
  },
};

/**
 * Node warns of `new Buffer(size)` outside node_modules, so a browser's download would print that in a checkout.
 * @type {import('vite').Plugin}
 */
export const quietUnzip = {
  name: 'quiet-unzip',
  transform: {
    filter: { id: /\/fd-slicer\/index\.js$/ },
    handler: (code) => code.replace('new Buffer(toRead)', 'Buffer.alloc(toRead)'),
  },
};
