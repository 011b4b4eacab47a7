import { unpack } from './packed-text.ts';

export const CODE_ELEMENT_IDS = { style: 'showcase-style', script: 'showcase-script' };

/**
 * The page's only uncompressed script. It unpacks the style and the viewer, which the page's policy allows by their
 * hashes.
 */
export const LOADER = `(async () => {
  const unpack = ${unpack};
  try {
    for (const [tag, id] of ${JSON.stringify(Object.entries(CODE_ELEMENT_IDS))}) {
      const textContent = await unpack(document.getElementById(id).textContent).text();
      document.head.append(Object.assign(document.createElement(tag), { textContent }));
    }
  } catch {
    document.body.append('This page is damaged, or this browser is too old for it. 這個網頁已損毀，或瀏覽器版本太舊。');
  }
})()`;
