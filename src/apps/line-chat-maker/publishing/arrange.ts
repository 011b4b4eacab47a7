import { privateMask } from '../../../export/private-mask.ts';
import { recordingFile } from '../../../formats/recording/write.ts';
import type { Listing } from '../../../model/recording.ts';
import { slug } from '../../../model/recording-names.ts';
import { type JsonObject, sameJson } from '../../../util/json.ts';
import { say, UserError } from '../../../util/text.ts';
import { readAppRun } from '../analysis/index.ts';
import { mainBatch } from '../analysis/pictures/orders.ts';
import { checkedLabel, listingOf } from './listing.ts';
import {
  changeFor,
  changeForData,
  type FileChange,
  nameOfEntry,
  type PublishPlan,
  pathsOf,
  type Site,
} from './site.ts';
import { recordingOnSite } from './site-files.ts';

/** One of the site's entries, with the label and description that it should have. */
export interface Placement extends Listing {
  entry: JsonObject;
}

/** What a user has changed, by each entry's key, so that it still applies after the site has changed. */
export interface Edits {
  order: string[];
  unpublished: string[];
  listings: Record<string, Partial<Listing>>;
}

export const NO_EDITS: Edits = { order: [], unpublished: [], listings: {} };

/** A list that was edited by hand can name a file twice. */
export function placementKey({ data }: Site, entry: JsonObject): string {
  return `${nameOfEntry(entry)}/${data.runs.filter(({ file }) => file === entry.file).indexOf(entry)}`;
}

/** Entries that `order` does not know follow those that it does. */
export function placementsOf(site: Site, { order, unpublished, listings } = NO_EDITS): Placement[] {
  const rank = (key: string) => (order.includes(key) ? order.indexOf(key) : order.length);
  return site.data.runs
    .map((entry) => ({ entry, key: placementKey(site, entry) }))
    .filter(({ key }) => !unpublished.includes(key))
    .sort((a, b) => rank(a.key) - rank(b.key))
    .map(({ entry, key }) => ({ entry, ...listingOf(entry), ...listings[key] }));
}

/**
 * Updates the listing that is stored in the run's recording, since a rebuild relies on it. Null unpublishes the run.
 */
async function relist(site: Site, entry: JsonObject, published: Listing | null): Promise<FileChange[]> {
  const name = nameOfEntry(entry);
  const recording = name === slug(name) ? await recordingOnSite(site, name).catch(() => null) : null;
  if (!recording?.published) return [];
  const paths = pathsOf(name);
  const changes = await changeFor(site, paths.record, recordingFile({ ...recording, published }));
  // Only files that the recording can make again are removed.
  if (!published && recording.pageHtml !== null) changes.push(...(await changeFor(site, paths.embed, null)));
  if (!published && mainBatch(readAppRun(recording).pictures)?.picture)
    changes.push(...(await changeFor(site, paths.grid, null)));
  return changes;
}

/** Gives the site these runs, in this order. One that is left out is unpublished. */
export async function planArrangement(site: Site, placements: Placement[]): Promise<PublishPlan> {
  if (placements.length === 0) throw new UserError('The site needs at least one run.', '網站至少需要一次跑程。');
  const mask = privateMask();
  const changes: FileChange[] = [];
  const runs: JsonObject[] = [];
  for (const { entry, label, why } of placements) {
    const isSame = sameJson({ label, why }, listingOf(entry));
    const listing = {
      label: label === listingOf(entry).label ? label : mask.text(checkedLabel(label)),
      why: mask.text(why),
    };
    runs.push(isSame ? entry : { ...entry, ...listing });
    if (!isSame) changes.push(...(await relist(site, entry, listing)));
  }
  const removed = site.data.runs.filter((entry) => !placements.some((placement) => placement.entry === entry));
  for (const entry of removed) changes.push(...(await relist(site, entry, null)));
  const warnings = removed.map((entry) => {
    const { record } = pathsOf(nameOfEntry(entry));
    return say(
      `${record} stays in the repo, where anyone can still read it.`,
      `${record} 仍會留在 repo 裡，任何人都讀得到。`,
    );
  });
  return { site, changes: [...changes, ...changeForData(site, { ...site.data, runs })], warnings };
}

export const planEdits = async (site: Site, edits: Edits): Promise<PublishPlan> => ({
  ...(await planArrangement(site, placementsOf(site, edits))),
  replan: (fresh) => planEdits(fresh, edits),
});
