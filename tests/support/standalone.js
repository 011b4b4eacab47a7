import { DIGITS, unpackText } from '../../src/export/showcase/packed-text.ts';

/** The JSON that a standalone page carries. */
export const dataOfPage = (html) => unpackText(/id="showcase-data">([^<]*)/.exec(html)[1], DIGITS);
