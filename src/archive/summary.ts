import { sum } from '../util/json.ts';
import { count, paragraph, plural, say, type Text } from '../util/text.ts';
import type { ImportResult } from './import.ts';

/** What some imports did, in a few sentences. Null where they found nothing to take. */
export function importSummary(
  imports: ImportResult[],
  { added, waiting }: { added: string[]; waiting: string[] },
): Text | null {
  const all = imports.flatMap(({ items }) => items);
  const taken = all.filter(({ outcome }) => outcome !== 'same');
  const updated = taken.filter(({ outcome }) => outcome === 'updated').length;
  const binned = taken.filter(({ isInBin }) => isInBin).length;
  const same = all.length - taken.length;
  const names = sum(imports.map(({ roleNames }) => roleNames));
  const sites = sum(imports.map(({ checks }) => checks));
  const models = sum(imports.map(({ prices }) => prices));
  if (all.length + names + sites + models + added.length + waiting.length === 0) return null;
  const sentences = [
    say(`Imported ${plural(taken.length, 'file')}.`, `已匯入 ${taken.length} 個檔案。`),
    updated > 0 &&
      say(`${count(updated)} replaced an older copy that was here.`, `其中 ${updated} 個更新了原有的內容。`),
    binned > 0 &&
      say(`${plural(binned, 'run')} ${binned === 1 ? 'is' : 'are'} in the bin.`, `其中 ${binned} 次跑程在垃圾桶裡。`),
    same > 0 && say(`${count(same)} already here, with nothing newer.`, `${same} 個原本就有，沒有更新的內容。`),
    names > 0 && say(`Restored ${plural(names, 'role name')}.`, `已還原 ${names} 個角色名稱。`),
    sites > 0 && say(`Restored the checks of ${plural(sites, 'site')}.`, `已還原 ${sites} 個網站的檢查。`),
    models > 0 && say(`Restored the prices of ${plural(models, 'model')}.`, `已還原 ${models} 個模型的價格。`),
    added.length > 0 && say(`Now also recording ${added.join(', ')}.`, `現在也會錄製 ${added.join('、')}。`),
    waiting.length > 0 &&
      say(`Recording ${waiting.join(', ')} needs your permission.`, `錄製 ${waiting.join('、')} 需要你的許可。`),
  ].filter((sentence) => sentence !== false);
  return paragraph(sentences);
}
