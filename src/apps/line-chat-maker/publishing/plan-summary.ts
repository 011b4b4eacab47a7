import { readJsonFile } from '../../../util/decode-file.ts';
import { asObject, asObjects, type JsonObject, sameJson } from '../../../util/json.ts';
import { excerpt, say, type Text } from '../../../util/text.ts';
import { listingOf } from './listing.ts';
import { type PublishPlan, RUNS_PATH } from './site.ts';

const labelOf = (entry: JsonObject): string => excerpt(listingOf(entry).label, 40);
const entryOfFile = (entries: JsonObject[], { file }: JsonObject) => entries.find((entry) => entry.file === file);

function entryChanges(before: JsonObject | undefined, after: JsonObject): Text[] {
  const name = labelOf(after);
  if (!before) return [say(`Adds “${name}”.`, `新增「${name}」。`)];
  const [old, now] = [listingOf(before), listingOf(after)];
  return [
    old.label !== now.label &&
      say(`Renames “${labelOf(before)}” to “${name}”.`, `把「${labelOf(before)}」改名為「${name}」。`),
    old.why !== now.why && say(`Changes what to look at in “${name}”.`, `修改「${name}」的看點。`),
    !sameJson({ ...before, ...now }, { ...after, ...now }) &&
      say(`Updates the content of “${name}”.`, `更新「${name}」的內容。`),
  ].filter((change) => change !== false);
}

/** What a plan changes for the site's visitors, a sentence for each change. */
export function planSummary({ site, changes }: PublishPlan): Text[] {
  const content = changes.find(({ path }) => path === RUNS_PATH)?.content;
  if (!content) return [];
  const data = asObject(readJsonFile(content));
  const [before, after] = [site.data.runs, asObjects(data.runs)];
  const sharedFiles = (entries: JsonObject[], others: JsonObject[]) =>
    entries.filter((entry) => entryOfFile(others, entry)).map(({ file }) => file);
  const order = after.map(labelOf).join(' → ');
  return [
    ...after.flatMap((entry) => entryChanges(entryOfFile(before, entry), entry)),
    ...before
      .filter((entry) => !entryOfFile(after, entry))
      .map((entry) => say(`Unpublishes “${labelOf(entry)}”.`, `取消發布「${labelOf(entry)}」。`)),
    !sameJson(sharedFiles(before, after), sharedFiles(after, before)) &&
      say(`New order: ${order}`, `新的順序：${order}`),
    !sameJson(site.data.bench, data.bench) && say('Replaces the site’s bench.', '取代網站的評測。'),
  ].filter((change) => change !== false);
}
