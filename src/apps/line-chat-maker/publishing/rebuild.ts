import { madePublic } from '../../../export/private-mask.ts';
import type { Recording } from '../../../model/recording.ts';
import { asString, type JsonObject } from '../../../util/json.ts';
import { explain, say, type Text } from '../../../util/text.ts';
import { readAppRun } from '../analysis/index.ts';
import { checkName } from './publish.ts';
import {
  changeForData,
  type FileChange,
  type GridEncoder,
  nameOfEntry,
  type PublishPlan,
  pathsOf,
  type Site,
} from './site.ts';
import { originalGrid, recordedNames, recordingOnSite, siteFiles } from './site-files.ts';

async function rebuildRun(
  site: Site,
  name: string,
  recording: Recording,
  old: JsonObject | undefined,
  encodeGrid: GridEncoder,
) {
  const paths = pathsOf(name);
  const ifThere = async (path: string) => ((await site.folder.read(path)) ? path : null);
  const ownGrid = await ifThere(paths.grid);
  const embed = old?.embed && old.embed !== paths.embed ? asString(old.embed) : await ifThere(paths.embed);
  const kept = { embed, grid: old ? asString(old.grid) || null : ownGrid };
  // A recording of the site's own has no picture, but its original may lie beside it.
  const picture = recording.picture ?? (kept.grid === paths.grid && !ownGrid ? await originalGrid(site, name) : null);
  const listing = old
    ? { label: asString(old.label), why: asString(old.why) }
    : (recording.published ?? { label: name, why: '' });
  const { entry, changes } = await siteFiles(site, madePublic(readAppRun({ ...recording, picture })), {
    name,
    listing,
    encodeGrid,
    kept,
  });
  // Keys that someone added by hand are kept, and keep their order unless there is a new key.
  const hasNewKey = old && Object.keys(entry).some((key) => !(key in old));
  return { entry: { ...(hasNewKey && entry), ...old, ...entry }, changes };
}

/** A run is published where runs.json lists it, or where its recording says so and the site's build script dropped it. */
export async function planRebuild(site: Site, encodeGrid: GridEncoder): Promise<PublishPlan> {
  const runs: JsonObject[] = [];
  const changes: FileChange[] = [];
  const warnings: Text[] = [];
  const listed = site.data.runs.map((old) => ({ name: nameOfEntry(old), old }));
  const unlisted = (await recordedNames(site)).filter((name) => !listed.some((run) => run.name === name));
  for (const { name, old } of [...listed, ...unlisted.map((other) => ({ name: other, old: undefined }))]) {
    try {
      checkName(name);
      const recording = await recordingOnSite(site, name);
      if (!recording) throw new Error('The file is missing.');
      if (!old && !recording.published) continue;
      const rebuilt = await rebuildRun(site, name, recording, old, encodeGrid);
      runs.push(rebuilt.entry);
      changes.push(...rebuilt.changes.filter(({ path }) => !changes.some((change) => change.path === path)));
    } catch (error) {
      const [{ record }, { en, zh }] = [pathsOf(name), explain(error)];
      warnings.push(
        old
          ? say(`${record}: ${en} Its entry stays as it is.`, `${record}：${zh} 它的項目維持不變。`)
          : say(`${record}: ${en}`, `${record}：${zh}`),
      );
      if (old) runs.push(old);
    }
  }
  return {
    site,
    changes: [...changes, ...changeForData(site, { ...site.data, runs })],
    warnings,
    replan: (fresh) => planRebuild(fresh, encodeGrid),
  };
}
