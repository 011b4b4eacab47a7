import { safeEmbed } from '../../../export/embed.ts';
import { readLargeJsonFile } from '../../../formats/large-json.ts';
import { recordingFromJson } from '../../../formats/recording/read.ts';
import type { Listing, Recording } from '../../../model/recording.ts';
import type { JsonObject } from '../../../util/json.ts';
import { UserError } from '../../../util/text.ts';
import { mainBatch } from '../analysis/pictures/orders.ts';
import type { AppRun } from '../analysis/run.ts';
import { siteEntry } from './entry.ts';
import { changeFor, type FileChange, type GridEncoder, pathsOf, SHARED_CSS_PATH, type Site } from './site.ts';

/** The recording that the site keeps under this name, or null where it has none. */
export async function recordingOnSite({ folder }: Site, name: string): Promise<Recording | null> {
  const content = await folder.read(pathsOf(name).record);
  return content && recordingFromJson(await readLargeJsonFile(content), name);
}

async function encodeOrExplain(encodeGrid: GridEncoder, picture: Parameters<GridEncoder>[0]) {
  try {
    return await encodeGrid(picture);
  } catch {
    throw new UserError(
      'The grid picture is damaged and cannot be decoded. Supply another.',
      '格盤圖已損壞，無法解碼。請另外提供一張。',
    );
  }
}

export interface SiteFilesOptions {
  name: string;
  listing: Listing;
  encodeGrid: GridEncoder;
  /** Files that the site has for this same run. They stay where the recording cannot make them again. */
  kept: { embed: string | null; grid: string | null };
}

/** The entry, the embed and the grid of a run that is already masked. */
export async function siteFiles(
  site: Site,
  run: AppRun,
  options: SiteFilesOptions,
): Promise<{ entry: JsonObject; changes: FileChange[] }> {
  const { name, listing, encodeGrid, kept } = options;
  const paths = pathsOf(name);
  const embed = run.recording.pageHtml === null ? null : safeEmbed(run.recording.pageHtml);
  const picture = mainBatch(run.pictures)?.picture ?? run.recording.picture;
  const changes: FileChange[] = [];
  if (embed) changes.push(...(await changeFor(site, paths.embed, embed.html)));
  // The style belongs to every run, so one that is there stays.
  if (embed?.css)
    changes.push(...(await changeFor(site, SHARED_CSS_PATH, embed.css)).filter(({ kind }) => kind === 'add'));
  if (picture) changes.push(...(await changeFor(site, paths.grid, await encodeOrExplain(encodeGrid, picture))));
  const grid = picture ? paths.grid : kept.grid;
  const entry = {
    ...siteEntry(run),
    file: paths.file,
    ...(grid && { grid }),
    ...listing,
    embed: embed ? paths.embed : kept.embed,
  };
  return { entry, changes };
}

export async function recordedNames({ folder }: Site): Promise<string[]> {
  return (await folder.list('record')).flatMap((file) => /^run-(.+)\.json$/.exec(file)?.[1] ?? []).sort();
}

/** The site's author keeps some pictures beside the recordings that lost them. */
export const originalGrid = ({ folder }: Site, name: string) => folder.read(`record/grid-${name}.png`);
