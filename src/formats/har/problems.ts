import { unique } from '../../util/json.ts';
import { count, say, type Text } from '../../util/text.ts';
import type { BodyProblem } from './bodies.ts';

export interface EntryProblem {
  place: string;
  trouble: BodyProblem;
}

const TROUBLES: Record<BodyProblem, Text> = {
  'not-base64': say(
    'the body is marked as base64, but is not. Its text was kept as it is.',
    '內容標示為 base64，但其實不是，已照原樣保留。',
  ),
  'no-file': say(
    "the body is in a file of its own, which is not with the HAR. Use Playwright's zip, or the HAR together with the files of its folder.",
    '內容存在另一個檔案裡，但那個檔案不在 HAR 旁邊。請改用 Playwright 的壓縮檔，或連同資料夾裡的檔案一起使用。',
  ),
  compressed: say(
    'the body was not kept. It is compressed, and is damaged, too large, or not gzip, deflate or brotli.',
    '內容沒有保留：它經過壓縮，但已損壞、太大，或不是 gzip、deflate 或 brotli。',
  ),
  garbled: say(
    'the exporter garbled the stream by reading UTF-8 as Windows-1252. Its characters were restored.',
    '匯出工具把 UTF-8 串流當成 Windows-1252 讀取而變成亂碼，已還原成原本的文字。',
  ),
};

/** One note for each kind of trouble, since an exporter does the same to every entry. */
export const describeProblems = (troubled: EntryProblem[]): Text[] =>
  unique(troubled.map(({ trouble }) => trouble)).map((kind) => {
    const [first, ...others] = unique(troubled.filter(({ trouble }) => trouble === kind).map(({ place }) => place));
    const more =
      others.length > 0 ? say(` and ${count(others.length)} more`, ` 和另外 ${count(others.length)} 筆`) : say('', '');
    return say(`${first}${more.en}: ${TROUBLES[kind].en}`, `${first}${more.zh}：${TROUBLES[kind].zh}`);
  });
