import { asString, type JsonObject, sameJson } from '../core/json.ts';
import { slug } from '../core/recording/names.ts';
import type { Listing } from '../core/recording/types.ts';
import { writeRecording } from '../core/recording/write.ts';
import { say, UserError } from '../core/text.ts';
import { mainBatch } from '../line-chat-maker/pictures.ts';
import { readRun } from '../line-chat-maker/run.ts';
import { privateMask } from './private-mask.ts';
import { type Change, changeFor, changeForData, nameOfEntry, type Plan, pathsOf, type Site } from './site.ts';
import { recordingOnSite } from './site-files.ts';

/** One of the site's entries, with the label and why that it is to have. */
export interface Placement extends Listing {
  entry: JsonObject;
}

export const placementsOf = ({ data }: Site): Placement[] =>
  data.runs.map((entry) => ({ entry, label: asString(entry.label), why: asString(entry.why) }));

/** Keeps our recording's own note of its listing true, since a rebuild goes by it. Null unpublishes. */
async function relist(site: Site, entry: JsonObject, published: Listing | null): Promise<Change[]> {
  const name = nameOfEntry(entry);
  const recording = name === slug(name) ? await recordingOnSite(site, name).catch(() => null) : null;
  if (!recording?.published) return [];
  const paths = pathsOf(name);
  const changes = await changeFor(site, paths.record, writeRecording({ ...recording, published }));
  // Only files that the recording can make again are removed.
  if (!published && recording.embed !== null) changes.push(...(await changeFor(site, paths.embed, null)));
  if (!published && mainBatch(readRun(recording).pictures)?.picture)
    changes.push(...(await changeFor(site, paths.grid, null)));
  return changes;
}

/** Gives the site these runs, in this order. One that is left out is unpublished. */
export async function planArrangement(site: Site, placements: Placement[]): Promise<Plan> {
  if (placements.length === 0) throw new UserError('The site needs at least one run.', '網站至少需要一次跑程。');
  const mask = privateMask();
  const changes: Change[] = [];
  const runs: JsonObject[] = [];
  for (const { entry, label, why } of placements) {
    const isSame = sameJson([label, why], [asString(entry.label), asString(entry.why)]);
    const listing = { label: mask.text(label), why: mask.text(why) };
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
