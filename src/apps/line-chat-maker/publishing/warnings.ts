import { answered } from '../../../providers/calls.ts';
import type { JsonObject } from '../../../util/json.ts';
import { plural, say, type Text } from '../../../util/text.ts';
import type { AppRun } from '../analysis/run.ts';
import { unfinishedWork } from '../analysis/unfinished.ts';
import { historyOf } from './history.ts';

/** The site's build script keeps the runs in its table of labels, whose entries look like `'run-NAME.json': {`. */
const keepsRun = (buildScript: string, { file }: JsonObject): boolean =>
  [...buildScript.matchAll(/['"]([^'"\n]+)['"]\s*:\s*\{/g)].some(([, listed]) => listed === file);

/** Where the unmodified site will show this run wrongly, or lose it. */
export function siteWarnings(run: AppRun, entry: JsonObject, buildScript = ''): Text[] {
  const { batch, art, leftOut } = historyOf(run);
  const unanswered = run.steps.filter(({ call }) => !answered(call)).length;
  const warnings = [
    leftOut.length > 0 &&
      say(
        `The site can show only one round of writing and one of pictures, without stops or failures. That leaves ${plural(leftOut.length, 'call')} only in the recording.`,
        `網站只顯示一次編劇與一次補圖，也無法顯示其中的停止或失敗，因此有 ${leftOut.length} 次呼叫只留在錄製檔裡。`,
      ),
    unanswered > 0 &&
      say(
        `The site shows ${plural(unanswered, 'executor step')} that failed or stopped as an empty reply.`,
        `執行者有 ${unanswered} 個失敗或停止的步驟，網站會顯示成空白的回覆。`,
      ),
    batch &&
      !art &&
      say(
        'This run has no reply from the art director, so the site will say that it needed no pictures.',
        '這次跑程沒有美術指導的回覆，網站會說它不需要補圖。',
      ),
    art &&
      !entry.grid &&
      say(
        "This run has no picture, so the site will show its assets/grid.jpg, which may be another run's grid. Supply the picture file.",
        '這次跑程沒有圖片，網站會顯示它的 assets/grid.jpg，那可能是別次跑程的格盤。請補上圖片檔。',
      ),
    batch &&
      batch.shape.cols !== batch.shape.rows &&
      say(
        `The grid is ${batch.shape.cols}×${batch.shape.rows}, and the site cuts only square grids correctly.`,
        `格盤是 ${batch.shape.cols}×${batch.shape.rows}，但網站只能正確切開正方形的格盤。`,
      ),
    !entry.embed &&
      say(
        'This recording has no embed, so the site will show no phone for it.',
        '這份錄製檔沒有嵌入碼，網站不會顯示它的手機畫面。',
      ),
    ...unfinishedWork(run).map(({ text }) => text),
    !keepsRun(buildScript, entry) &&
      say(
        "The site's own build script, record/build-data.mjs, would drop this run unless its source lists it. “crew-recorder rebuild” brings the run back.",
        '網站自己的建置腳本 record/build-data.mjs 只保留寫在它原始碼裡的跑程，沒列在裡面的會被丟掉；用「crew-recorder rebuild」可以找回。',
      ),
  ];
  return warnings.filter((warning) => typeof warning === 'object' && warning !== null);
}
