import { madePublic, privateMask } from '../../../export/private-mask.ts';
import { recordingFile } from '../../../formats/recording/write.ts';
import { writtenNotes } from '../../../model/notes.ts';
import type { Listing } from '../../../model/recording.ts';
import { MAX_NAME_LENGTH, shortName, slug } from '../../../model/recording-names.ts';
import type { Run } from '../../../model/run.ts';
import { textOf } from '../../../util/bytes.ts';
import { type JsonObject, sameJson } from '../../../util/json.ts';
import { plural, say, type Text, UserError } from '../../../util/text.ts';
import { earlierWorkIn } from '../analysis/earlier-chats.ts';
import { readAppRun } from '../analysis/index.ts';
import type { AppRun } from '../analysis/run.ts';
import { isAppRun } from '../analysis/run.ts';
import { type Copy, copiesOnSite } from './copies.ts';
import { siteEntry } from './entry.ts';
import { leakCheckWarnings } from './leak-check.ts';
import { checkedLabel, isBlank } from './listing.ts';
import {
  changeFor,
  changeForData,
  type FileChange,
  fileNamedBy,
  type GridEncoder,
  nameOfEntry,
  type PublishPlan,
  pathsOf,
  type Site,
} from './site.ts';
import { siteFiles } from './site-files.ts';
import { siteWarnings } from './warnings.ts';

const NOTES_STAY = say(
  "Your notes on this run do not go into the site's files. To share them, make a standalone page.",
  '這次跑程的筆記不會寫進網站的檔案。想分享筆記，請製作獨立網頁。',
);

/** What is left out stays as the site has it for this run. */
export interface Publication {
  name?: string | undefined;
  label?: string | undefined;
  why?: string | undefined;
  /** The name for a run that the site does not have yet. */
  newName?: string;
}

export function filledIn(given: Publication, { recording }: AppRun, copies: Copy[]): Listing & { name: string } {
  const newName = given.newName ?? shortName(recording);
  const known = copies.find((copy) => copy.entry && copy.name === newName) ?? copies[0];
  const name = given.name ?? known?.name ?? newName;
  const listing = (copies.find((copy) => copy.name === name) ?? known)?.listing ?? recording.published;
  return {
    name,
    label: given.label ?? [listing?.label, recording.topic].find((text) => text && !isBlank(text)) ?? name,
    why: given.why ?? listing?.why ?? '',
  };
}

export function checkName(name: string): void {
  const reservedOnWindows = /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i.test(name);
  if (name && name === slug(name) && !reservedOnWindows && privateMask().text(name) === name) return;
  throw new UserError(
    `That name cannot be used. A name has 1 to ${MAX_NAME_LENGTH} letters, digits, "-", "_" or inner dots, and is not a key, a host or a device name.`,
    `不能使用這個名稱。名稱須為 1 到 ${MAX_NAME_LENGTH} 個文字、數字、「-」、「_」或中間的句點，且不能是金鑰、主機或裝置名稱。`,
  );
}

function refuseCaseClash(site: Site, name: string): void {
  const clash = site.data.runs
    .map(nameOfEntry)
    .find((other) => other !== name && other.toLowerCase() === name.toLowerCase());
  if (!clash) return;
  throw new UserError(
    `The site has a run named "${clash}". On Windows and macOS the two would share their files.`,
    `網站已有名為「${clash}」的跑程；在 Windows 和 macOS 上兩者會共用檔案。`,
  );
}

/** The entry's own files that the new entry no longer names. Left there, they would be paired with the wrong run. */
async function removeOutdated(site: Site, name: string, previous: JsonObject | undefined, runs: JsonObject[]) {
  const changes: FileChange[] = [];
  for (const key of ['embed', 'grid'] as const) {
    const path = pathsOf(name)[key];
    if (previous?.[key] === path && !runs.some((entry) => entry[key] === path))
      changes.push(...(await changeFor(site, path, null)));
  }
  return changes;
}

/** The site's embed and grid stay only while they still show this run's chat and this run's pictures. */
async function filesToKeep(site: Site, run: AppRun, { name, entry, recording }: Copy) {
  const present = async (key: 'embed' | 'grid') => {
    const path = entry ? fileNamedBy(entry, key) : pathsOf(name)[key];
    return path && (await site.folder.read(path)) ? path : null;
  };
  const now = siteEntry(run);
  const before = recording ? siteEntry(madePublic(readAppRun(recording))) : entry;
  const isSame = (key: string) => sameJson(before?.[key], now[key]);
  return {
    embed: isSame('agent') && isSame('art') ? await present('embed') : null,
    grid: isSame('art') ? await present('grid') : null,
  };
}

function warningsOfCopies(run: AppRun, name: string, copies: Copy[], replacesOther: boolean): Text[] {
  const { record } = pathsOf(name);
  const own = copies.find((copy) => copy.name === name);
  const lost = (own?.recording?.exchanges.length ?? 0) - run.calls.length;
  return [
    replacesOther &&
      say(`${record} holds another run, which this replaces.`, `${record} 是另一次跑程，會被這一次取代。`),
    lost > 0 &&
      say(
        `${record} holds ${plural(lost, 'call')} more than this run, which replaces it.`,
        `${record} 比這次跑程多 ${lost} 次呼叫，會被這一次取代。`,
      ),
    ...copies
      .filter((copy) => copy.entry && copy !== own)
      .map((copy) =>
        say(
          `This run is also published as "${copy.name}", so the site will have it twice.`,
          `這次跑程也已用「${copy.name}」發布，網站上會出現兩次。`,
        ),
      ),
  ].filter((warning) => warning !== false);
}

export async function planPublish(
  site: Site,
  source: Run,
  publication: Publication,
  encodeGrid: GridEncoder,
): Promise<PublishPlan> {
  if (!isAppRun(source)) {
    throw new UserError(
      'The site shows only line-chat-maker runs, and this is not one.',
      '網站只能顯示 line-chat-maker 的跑程，這一份不是。',
    );
  }
  const [run, mask] = [madePublic(source), privateMask(source)];
  const copies = await copiesOnSite(site, run);
  const { name, label, why } = filledIn(publication, source, copies);
  checkName(name);
  refuseCaseClash(site, name);
  const listing: Listing = { label: mask.text(checkedLabel(label)), why: mask.text(why) };
  const own = copies.find((copy) => copy.name === name);
  const kept = own ? await filesToKeep(site, run, own) : { embed: null, grid: null };
  const { entry, changes } = await siteFiles(site, run, { name, listing, encodeGrid, kept });

  const { record } = pathsOf(name);
  const exchanges = run.recording.exchanges.map(({ stack: _stack, ...exchange }) => exchange);
  // The ledger is left out, since it holds text that the user typed and later removed.
  const copy = recordingFile({ ...run.recording, exchanges, name, published: listing, ledger: null, notes: undefined });
  changes.unshift(...(await changeFor(site, record, copy)));
  const previous = site.data.runs.find((other) => nameOfEntry(other) === name);
  const runs = previous
    ? site.data.runs.map((other) => (other === previous ? entry : other))
    : [...site.data.runs, entry];
  changes.push(...changeForData(site, { ...site.data, runs }), ...(await removeOutdated(site, name, previous, runs)));

  const replacesOther = !own && Boolean(previous ?? (await site.folder.read(record)));
  const embed = changes.find(({ path }) => path === entry.embed)?.content ?? null;
  const warnings = [
    ...warningsOfCopies(run, name, copies, replacesOther),
    ...leakCheckWarnings([JSON.stringify(entry), textOf(embed)]),
    ...siteWarnings(run, entry, textOf(await site.folder.read('record/build-data.mjs'))),
    ...(writtenNotes(run.recording).length > 0 ? [NOTES_STAY] : []),
  ];
  const excerpts = changes.some(({ path }) => path === record) ? earlierWorkIn(run) : [];
  return { site, changes, warnings, excerpts, replan: (fresh) => planPublish(fresh, source, publication, encodeGrid) };
}
