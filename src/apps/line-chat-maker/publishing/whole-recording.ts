import type { Recording } from '../../../model/recording.ts';
import { textOf } from '../../../util/bytes.ts';
import { readAppRun } from '../analysis/index.ts';
import { mainBatch } from '../analysis/pictures/orders.ts';
import { listingOf } from './listing.ts';
import { fileNamedBy, nameOfEntry, pathsOf, SHARED_CSS_PATH, type Site } from './site.ts';
import { originalGrid } from './site-files.ts';

/** A recording from record/, with what the site keeps apart from it: its label, its embed and its picture. */
export async function wholeRecording(site: Site, name: string, recording: Recording): Promise<Recording> {
  const entry = site.data.runs.find((listed) => nameOfEntry(listed) === name);
  const fileOf = (key: 'embed' | 'grid') => {
    const path = entry ? fileNamedBy(entry, key) : pathsOf(name)[key];
    return path ? site.folder.read(path) : null;
  };
  async function embed() {
    const [html, css] = [await fileOf('embed'), await site.folder.read(SHARED_CSS_PATH)];
    return html && `${textOf(html)}\n<style>${textOf(css)}</style>`;
  }
  // A listed run without a grid really has none. An original picture under its name belongs to a run that it replaced.
  const lacksPicture = !mainBatch(readAppRun(recording).pictures)?.picture && (!entry || entry.grid);
  const picture = lacksPicture ? ((await originalGrid(site, name)) ?? (await fileOf('grid'))) : null;
  return {
    ...recording,
    published: entry ? listingOf(entry) : recording.published,
    pageHtml: recording.pageHtml ?? (await embed()),
    picture: recording.picture ?? picture,
  };
}
