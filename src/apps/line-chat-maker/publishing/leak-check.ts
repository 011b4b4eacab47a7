// The site's own test goes by shape alone, so it also fails on ordinary text that masking rightly leaves.
import { unique } from '../../../util/json.ts';
import { excerpt, say, type Text } from '../../../util/text.ts';

const FLAGGED_SHAPES = [
  /\bBearer\s+[\w.-]{12,}/,
  /\/home\/[a-z]+\//i,
  /\b192\.168(\.\d+){2}\b/,
  /\b(sk-[a-zA-Z\d]{16,}|AIza[\w-]{20,})\b/,
];

/** `served` is what the site will serve of a run: its entry as JSON, and its embed. */
export const leakCheckWarnings = (served: string[]): Text[] =>
  unique(FLAGGED_SHAPES.flatMap((shape) => served.flatMap((text) => shape.exec(text)?.[0] ?? [])))
    .map((found) => excerpt(found, 40))
    .map((found) =>
      say(
        `The site's own check, test/no-leak.mjs, will fail on “${found}”. It was taken for ordinary text and is not masked: make sure that it is no secret.`,
        `網站自己的檢查 test/no-leak.mjs 會因「${found}」而失敗。它被視為一般文字而沒有遮蔽，請確認它不是機密。`,
      ),
    );
