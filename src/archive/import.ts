import * as v from 'valibot';
import { type Bench, isBenchJson } from '../experiments/bench.ts';
import { benchFromJson } from '../experiments/read-bench.ts';
import { bodyFileNames, folderOf, isHarName, readBodyFiles } from '../formats/har/body-files.ts';
import { isJournal } from '../formats/journal/detect.ts';
import { readLargeJsonFile } from '../formats/large-json.ts';
import { type ReadFile, readJournalFile, readRunJson } from '../formats/read.ts';
import type { Recording } from '../model/recording.ts';
import type { App } from '../model/run.ts';
import type { Store } from '../store/database.ts';
import { restoreRegroupings } from '../store/regroup.ts';
import { getRunRow } from '../store/runs.ts';
import { type ImportOptions, importRecording } from '../store/save.ts';
import { readSetting } from '../store/settings.ts';
import type { Bytes } from '../util/bytes.ts';
import { validate } from '../util/decode-file.ts';
import { explain } from '../util/text.ts';
import { importBench } from './benches.ts';
import { restoreChecks } from './checks.ts';
import { ARCHIVE_FORMAT, emptyManifest, MANIFEST_FILE, type Manifest, manifestFromJson } from './manifest.ts';
import type { ProgressListener } from './observer.ts';
import { restorePrices } from './prices.ts';
import { restoreRoleNames, type SiteRoleNames } from './role-names.ts';

/** A file, or an entry of a zip. */
export interface FileToImport {
  name: string;
  /** When it was written, for a run that does not say when it changed. */
  savedAt?: number;
  /** Set for an entry of a zip that we wrote, which has no manifest where that would be empty. */
  isArchived?: boolean;
  /** Stands in for a name that tells nothing, as Playwright's "har.har". */
  savedAs?: string;
  /** It is read only if a HAR names it as a body. */
  isExtra?: boolean;
  read(): Promise<Bytes>;
  /** Adds what is kept apart from the recording, as a site keeps its grid. */
  complete?(recording: Recording): Promise<Recording>;
}

export interface ImportedItem {
  kind: 'run' | 'bench';
  id: string;
  outcome: 'added' | 'updated' | 'same';
  isInBin: boolean;
  naming?: SiteRoleNames;
}

export interface ImportResult {
  items: ImportedItem[];
  /** How many remembered role names were added or changed. */
  roleNames: number;
  /** How many sites gained checks. */
  checks: number;
  /** How many models gained a price. */
  prices: number;
  /** The archive's added sites that are not recorded here. Adding one takes a permission, which is the caller's to get. */
  sites: string[];
}

const baseName = ({ name }: FileToImport) => name.split('/').at(-1);

/** Null where the archive is of a newer version: nothing of it is then restored. */
async function openManifest(source: FileToImport, observer: ProgressListener): Promise<Manifest | null> {
  const report = (error: unknown) => observer.onProblem(source.name, explain(error));
  let value: unknown;
  try {
    value = validate(v.looseObject({}), await readLargeJsonFile(await source.read()));
  } catch (error) {
    report(error);
    return emptyManifest();
  }
  try {
    return manifestFromJson(ARCHIVE_FORMAT.upgrade(value), report);
  } catch (error) {
    report(error);
    return null;
  }
}

/** The files that came together, and those of them that turned out to be the bodies of a HAR. */
interface Batch {
  apps: App[];
  byName: Map<string, FileToImport>;
  bodies: Set<string>;
}

function takeBodyFiles(har: unknown, source: FileToImport, { byName, bodies }: Batch) {
  const folder = folderOf(source.name);
  for (const name of bodyFileNames(har)) bodies.add(folder + name);
  return readBodyFiles(har, async (name) => byName.get(folder + name)?.read() ?? null);
}

async function readSource(source: FileToImport, batch: Batch): Promise<ReadFile | { bench: Bench }> {
  const content = await source.read();
  if (isJournal(content)) return readJournalFile(content);
  const value = await readLargeJsonFile(content);
  if (isBenchJson(value)) return { bench: benchFromJson(value, batch.apps) };
  return readRunJson(batch.apps, value, source.savedAs ?? baseName(source), await takeBodyFiles(value, source, batch));
}

async function importOne(
  store: Store,
  source: FileToImport,
  batch: Batch,
  binStateOf: (id: string) => Pick<ImportOptions, 'isArchived' | 'deletedAt'>,
  observer: ProgressListener,
): Promise<ImportedItem> {
  const file = await readSource(source, batch);
  if ('bench' in file)
    return {
      kind: 'bench',
      id: file.bench.id,
      outcome: await importBench(store, file.bench, batch.apps),
      isInBin: false,
    };
  const { recording: read, notes } = file;
  const recording = (await source.complete?.(read)) ?? read;
  const dates = { savedAt: source.savedAt, ...binStateOf(recording.id) };
  const { id, outcome } = await importRecording(store, recording, dates);
  for (const note of notes) observer.onProblem(source.name, note);
  const isInBin = (await getRunRow(store, id))?.deletedAt !== undefined;
  return { kind: 'run', id, outcome, isInBin, naming: { page: recording.page, roleNames: recording.roleNames } };
}

/** Imports the entries of one archive, or some loose files. One that is bad is named, and stops no other. */
export async function importAll(
  store: Store,
  sources: FileToImport[],
  observer: ProgressListener,
  apps: App[],
): Promise<ImportResult> {
  const manifestSource = sources.find((source) => baseName(source) === MANIFEST_FILE);
  const manifest = manifestSource ? await openManifest(manifestSource, observer) : emptyManifest();
  if (!manifest) return { items: [], roleNames: 0, checks: 0, prices: 0, sites: [] };

  const dates = new Map(Object.entries(manifest.bin));
  const files = sources.filter((source) => source !== manifestSource && !source.isExtra);
  const batch: Batch = { apps, byName: new Map(sources.map((source) => [source.name, source])), bodies: new Set() };
  // HARs go first, since only they can tell that a JSON file is a body and no recording.
  const inTurn = files.toSorted((a, b) => Number(isHarName(b.name)) - Number(isHarName(a.name)));
  const imported = new Map<FileToImport, ImportedItem>();
  for (const [position, source] of inTurn.entries()) {
    observer.onProgress(position, files.length);
    if (batch.bodies.has(source.name) && !isHarName(source.name)) continue;
    // The folder keeps a deleted run in the bin even where the manifest has lost its date.
    const undated = manifestSource && /(^|\/)bin\/[^/]+$/.test(source.name) ? store.now() : undefined;
    const binStateOf = (id: string) => ({
      isArchived: Boolean(manifestSource || source.isArchived),
      deletedAt: dates.get(id) ?? undated,
    });
    try {
      imported.set(source, await importOne(store, source, batch, binStateOf, observer));
    } catch (error) {
      observer.onProblem(source.name, explain(error));
    }
  }

  const items = files.flatMap((source) => imported.get(source) ?? []);
  if (manifest.regroupings.length > 0) await restoreRegroupings(store, manifest.regroupings);
  const newMessages = items.flatMap(({ outcome, naming }) => (outcome !== 'same' && naming ? [naming] : []));
  const roleNames = await restoreRoleNames(store, manifest.roleNames, newMessages);
  const checks = await restoreChecks(store, manifest.checks, observer, apps);
  const prices = await restorePrices(store, manifest.prices, observer);
  const recorded = await readSetting(store, 'sites');
  return { items, roleNames, checks, prices, sites: manifest.sites.filter((site) => !recorded.includes(site)) };
}
