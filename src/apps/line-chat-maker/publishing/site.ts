// The ai-crew-lab repo as a place to read from and write to. The viewer and the CLI each bring a folder.
import * as v from 'valibot';
import type { Excerpt } from '../../../model/run.ts';
import { type Body, type Bytes, bytesOf, sameBytes } from '../../../util/bytes.ts';
import { readJsonFile, validate } from '../../../util/decode-file.ts';
import { asString, isObject, type JsonObject, sameJson } from '../../../util/json.ts';
import { explain, type Text, UserError } from '../../../util/text.ts';
import type { Folder } from './folder.ts';
import { isLockFile, whileLocked } from './lock.ts';

export interface Site {
  folder: Folder;
  data: JsonObject & { runs: JsonObject[] };
  /** The text that `data` came from. */
  source: Bytes;
}

export interface FileChange {
  path: string;
  kind: 'add' | 'replace' | 'remove';
  content: Bytes | null;
}

/** What an operation would do. Nothing is written until it is applied. */
export interface PublishPlan {
  site: Site;
  changes: FileChange[];
  warnings: Text[];
  /** Text that would be published although the user may not expect it. */
  excerpts?: Excerpt[];
  /** The same operation, on the site as it has since become. */
  replan?(site: Site): Promise<PublishPlan>;
}

/** Makes the site's grid, a JPEG this wide, from a picture. */
export type GridEncoder = (picture: Bytes) => Promise<Bytes>;
export const GRID_WIDTH = 900;

export const RUNS_PATH = 'data/runs.json';
export const SHARED_CSS_PATH = 'data/embeds/shared.css';
/** Marks a file that the CLI has not finished writing. */
export const PARTIAL_SUFFIX = '.crew-recorder-part';

export const pathsOf = (name: string) => ({
  file: `run-${name}.json`,
  record: `record/run-${name}.json`,
  embed: `data/embeds/${name}.html`,
  grid: `assets/grid-${name}.jpg`,
});

export const nameOfEntry = (entry: JsonObject): string => asString(entry.file).replace(/^run-|\.json$/g, '');

/** The path of an entry's embed or grid, where it names one inside the site. */
export function fileNamedBy(entry: JsonObject, key: 'embed' | 'grid'): string | null {
  const path = asString(entry[key]);
  return /^(data|assets)(\/[^./\\][^/\\]*)+$/.test(path) ? path : null;
}

const siteSchema = v.object({
  runs: v.array(v.custom<JsonObject>(isObject, 'an object')),
  bench: v.object({ cases: v.array(v.unknown()) }),
});

function readSite(folder: Folder, source: Bytes): Site {
  try {
    const data = readJsonFile(source);
    validate(siteSchema, data);
    return { folder, source, data: data as Site['data'] };
  } catch (error) {
    const { en, zh } = explain(error);
    throw new UserError(
      `${RUNS_PATH} is broken, so nothing was written. ${en}`,
      `${RUNS_PATH} 壞了，所以沒有寫入任何東西。${zh}`,
    );
  }
}

export async function openSite(folder: Folder): Promise<Site> {
  const source = await folder.read(RUNS_PATH);
  if (source) return readSite(folder, source);
  throw new UserError(
    `This folder is not the ai-crew-lab site: it has no ${RUNS_PATH}. Choose the top of the repo.`,
    `這個資料夾不是 ai-crew-lab 網站：找不到 ${RUNS_PATH}。請選擇 repo 的最上層。`,
  );
}

/** The change that gives `path` this content (null removes it), or none where it has it already. */
export async function changeFor({ folder }: Site, path: string, wanted: Body | null): Promise<FileChange[]> {
  const present = await folder.read(path);
  const content = wanted === null ? null : bytesOf(wanted);
  if (content === null) return present ? [{ path, kind: 'remove', content }] : [];
  return present && sameBytes(present, content) ? [] : [{ path, kind: present ? 'replace' : 'add', content }];
}

/** Writes the data in the file's own layout, so that a checkout with CRLF or a reformatted file keeps its other bytes. */
export function changeForData(site: Site, data: Site['data']): FileChange[] {
  if (JSON.stringify(data) === JSON.stringify(site.data)) return [];
  const before = new TextDecoder('utf-8', { ignoreBOM: true }).decode(site.source);
  const [, lead = '', lineEnd = '\n', indent = ''] = /^(\uFEFF?)\s*\{(?:(\r?\n)([ \t]*))?/.exec(before) ?? [];
  const text =
    lead + JSON.stringify(data, null, indent).replaceAll('\n', lineEnd) + before.slice(before.lastIndexOf('}') + 1);
  return [{ path: RUNS_PATH, kind: 'replace', content: bytesOf(text) }];
}

const isUnchanged = async ({ folder, source }: Site) => {
  const present = await folder.read(RUNS_PATH);
  return present !== null && sameBytes(present, source);
};

class ChangedMeanwhile extends UserError {
  constructor() {
    super(
      `${RUNS_PATH} changed meanwhile, and was left as it is. Try again.`,
      `${RUNS_PATH} 在這期間被改過，所以沒有動它。請再試一次。`,
    );
  }
}

/** What a killed writer left: the CLI's partial files, and the browser's swap files. */
async function removeLeftovers(folder: Folder): Promise<void> {
  for (const directory of ['record', 'data', 'data/embeds', 'assets']) {
    for (const file of await folder.list(directory)) {
      const isLeftover = file.includes(PARTIAL_SUFFIX) || file.endsWith('.crswap');
      if (isLeftover && !isLockFile(file)) await folder.remove(`${directory}/${file}`);
    }
  }
}

/** The list of runs is written after the files that it names and before any is removed, so a failure leaves the site working. */
export const applyPlan = ({ site, changes }: PublishPlan): Promise<void> =>
  whileLocked(site.folder, async () => {
    if (!(await isUnchanged(site))) throw new ChangedMeanwhile();
    await removeLeftovers(site.folder);
    const turn = ({ path, kind }: FileChange) => (kind === 'remove' ? 2 : path === RUNS_PATH ? 1 : 0);
    for (const { path, content } of changes.toSorted((a, b) => turn(a) - turn(b))) {
      // An editor does not share the lock.
      if (path === RUNS_PATH && !(await isUnchanged(site))) throw new ChangedMeanwhile();
      await (content ? site.folder.write(path, content) : site.folder.remove(path));
    }
  });

const asksNoMoreThan = (shown: PublishPlan, { changes, warnings, excerpts = [] }: PublishPlan) =>
  excerpts.every((excerpt) => shown.excerpts?.some((other) => sameJson(other, excerpt))) &&
  changes.every(({ path, kind }) => shown.changes.some((change) => change.path === path && change.kind === kind)) &&
  warnings.every(({ en }) => shown.warnings.some((warning) => warning.en === en));

/**
 * Applies a plan that the user has seen. If another writer changed the site first, it plans again, and continues only
 * if the new plan changes nothing more.
 */
export async function applyShownPlan(shown: PublishPlan, plan = shown): Promise<void> {
  try {
    await applyPlan(plan);
  } catch (error) {
    if (!(error instanceof ChangedMeanwhile) || !plan.replan) throw error;
    const fresh = await plan.replan(await openSite(plan.site.folder));
    if (!asksNoMoreThan(shown, fresh)) throw error;
    await applyShownPlan(shown, fresh);
  }
}
