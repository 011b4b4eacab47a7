import { asString } from '../core/json.ts';
import { sameCalls } from '../core/recording/identity.ts';
import { MAX_NAME_LENGTH, slug } from '../core/recording/names.ts';
import type { Listing } from '../core/recording/types.ts';
import { writeRecording } from '../core/recording/write.ts';
import { say, UserError } from '../core/text.ts';
import type { Run } from '../line-chat-maker/run.ts';
import { madePublic, privateMask } from './private-mask.ts';
import { changeFor, changeForData, type GridEncoder, nameOfEntry, type Plan, pathsOf, type Site } from './site.ts';
import { recordingOnSite, siteFiles } from './site-files.ts';
import { siteWarnings } from './warnings.ts';

export interface Publication {
  name: string;
  /** Left out, these stay as the entry of the same name has them. */
  label?: string | undefined;
  why?: string | undefined;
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

export async function planPublish(
  site: Site,
  source: Run,
  publication: Publication,
  encodeGrid: GridEncoder,
): Promise<Plan> {
  const { name } = publication;
  checkName(name);
  refuseCaseClash(site, name);
  if (!source.fromApp) {
    throw new UserError(
      'The site shows only line-chat-maker runs, and this is not one.',
      '網站只能顯示 line-chat-maker 的跑程，這一份不是。',
    );
  }
  const paths = pathsOf(name);
  const previous = site.data.runs.find((entry) => nameOfEntry(entry) === name);
  const [run, mask] = [madePublic(source), privateMask(source)];
  const listing: Listing = {
    label: mask.text(publication.label || asString(previous?.label) || run.recording.topic || name),
    why: mask.text(publication.why ?? asString(previous?.why)),
  };
  const onSite = await recordingOnSite(site, name).catch(() => null);
  const isSameRun = onSite !== null && sameCalls(onSite, run.recording);
  const keep = async (path: string) => (isSameRun && (await site.folder.read(path)) ? path : null);
  const kept = { embed: await keep(paths.embed), grid: await keep(paths.grid) };
  const { entry, changes } = await siteFiles(site, run, { name, listing, encodeGrid, kept });

  changes.unshift(
    ...(await changeFor(site, paths.record, writeRecording({ ...run.recording, name, published: listing }))),
  );
  const runs = previous
    ? site.data.runs.map((other) => (other === previous ? entry : other))
    : [...site.data.runs, entry];
  changes.push(...changeForData(site, { ...site.data, runs }));
  // The site's build script would pair the replaced run's phone with this one.
  if (previous?.embed === paths.embed && !entry.embed) changes.push(...(await changeFor(site, paths.embed, null)));

  const warnings = siteWarnings(run, entry);
  if (onSite && !isSameRun)
    warnings.unshift(
      say(`${paths.record} holds another run, which this replaces.`, `${paths.record} 是另一次跑程，會被這一次取代。`),
    );
  return { site, changes, warnings };
}
