// Finds a run on the site, under whatever name and at whatever stage it was published.

import type { Listing, Recording } from '../../../model/recording.ts';
import { sameCalls } from '../../../model/recording-id.ts';
import { slug } from '../../../model/recording-names.ts';
import { sameBody } from '../../../model/request-pieces/table.ts';
import { callsOfRole } from '../../../model/run.ts';
import { asObject, asObjects, type JsonObject, sameJson, unique } from '../../../util/json.ts';
import type { AppRun } from '../analysis/run.ts';
import { siteStep } from './entry.ts';
import { listingOf } from './listing.ts';
import { nameOfEntry, type Site } from './site.ts';
import { recordedNames, recordingOnSite } from './site-files.ts';

export interface Copy {
  name: string;
  /** Null where runs.json does not list it. */
  entry: JsonObject | null;
  /** Null where record/ has none that can be read. */
  recording: Recording | null;
  listing: Listing | null;
}

const openingOf = ({ exchanges }: Recording) => exchanges.find(({ req }) => req !== null);

/**
 * A run keeps its id as it grows. After a merge it has another id, but still contains the published copy's first call.
 */
function isSameRun(theirs: Recording, ours: Recording): boolean {
  if (theirs.id === ours.id) return true;
  const opening = openingOf(theirs);
  if (!opening) return false;
  if (opening.at !== null) return ours.exchanges.some(({ at, req }) => at === opening.at && sameBody(req, opening.req));
  // The site's own recordings have no times, and their ids change with any byte of them.
  return opening.res === openingOf(ours)?.res && sameCalls(theirs, ours);
}

/**
 * If the site has no recording for an entry, the entry is recognised by a reply that it quotes and that reply's
 * duration.
 */
function quotes(entry: JsonObject, run: AppRun): boolean {
  const { ms, text } = asObject(entry.writer);
  const [firstStep] = asObjects(entry.agent);
  return (
    callsOfRole(run, 'writer').some(({ exchange, reply }) => text && reply.text === text && exchange.ms === ms) ||
    run.steps.some(({ call }) => call.reply.toolCalls.length > 0 && sameJson(siteStep(call), firstStep))
  );
}

/** Listed copies come first. `run` is already masked, as the site's copy is. */
export async function copiesOnSite(site: Site, run: AppRun): Promise<Copy[]> {
  const copies: Copy[] = [];
  const names = unique([...site.data.runs.map(nameOfEntry), ...(await recordedNames(site))]);
  for (const name of names.filter((one) => one && one === slug(one))) {
    const entry = site.data.runs.find((listed) => nameOfEntry(listed) === name) ?? null;
    const recording = await recordingOnSite(site, name).catch(() => null);
    if (recording ? isSameRun(recording, run.recording) : entry && quotes(entry, run))
      copies.push({ name, entry, recording, listing: entry ? listingOf(entry) : (recording?.published ?? null) });
  }
  return copies;
}
