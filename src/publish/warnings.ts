import type { JsonObject } from '../core/json.ts';
import { say, type Text } from '../core/text.ts';
import { mainBatch } from '../line-chat-maker/pictures.ts';
import type { Run } from '../line-chat-maker/run.ts';

/** Where the unmodified site will show this run wrongly, or lose it. */
export function siteWarnings(run: Run, entry: JsonObject): Text[] {
  const batch = mainBatch(run.pictures);
  const warnings = [
    batch?.art &&
      !entry.grid &&
      say(
        "This run has no picture, so the site will show another run's grid. Supply the picture file.",
        '這次跑程沒有圖片，網站會顯示別次跑程的格盤。請補上圖片檔。',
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
    run.calls.some(({ exchange }) => exchange.state === 'pending') &&
      say('A call is still under way, so the run is not complete.', '還有呼叫正在進行，這次跑程尚未完成。'),
    say(
      "The site's own build script, record/build-data.mjs, would drop this run unless its source lists it. “crew-recorder rebuild” brings the run back.",
      '網站自己的建置腳本 record/build-data.mjs 只保留寫在它原始碼裡的跑程，沒列在裡面的會被丟掉；用「crew-recorder rebuild」可以找回。',
    ),
  ];
  return warnings.filter((warning) => typeof warning === 'object' && warning !== null);
}
