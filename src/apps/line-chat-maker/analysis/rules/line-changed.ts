import { unique } from '../../../../util/json.ts';
import { plural, say, type Text } from '../../../../util/text.ts';
import type { AppRule } from '../run.ts';
import { type BuildRow, buildsOf } from '../screenplay/builds.ts';
import { lineOf, messageOf, quoted, shortList } from '../screenplay/wording.ts';

function describe(row: BuildRow): Text {
  const [line, message] = [quoted(lineOf(row)), quoted(messageOf(row))];
  if (row.outcome === 'added') return say(`${message.en} was added`, `多了${message.zh}`);
  if (!row.ways.includes('words')) return say(`${line.en} went to another speaker`, `${line.zh}換了人說`);
  return row.ways.includes('speaker')
    ? say(`${line.en} became another speaker's ${message.en}`, `${line.zh}變成另一個人說的${message.zh}`)
    : say(`${line.en} became ${message.en}`, `${line.zh}變成${message.zh}`);
}

export const lineChanged: AppRule = {
  id: 'line-changed',
  severity: 'warning',
  title: say('The executor changed the screenplay', '執行者改動了劇本'),
  find: ({ steps }) =>
    buildsOf(steps).flatMap(({ rows }) => {
      const changed = rows.filter(({ outcome }) => outcome === 'added' || outcome === 'changed');
      if (changed.length === 0) return [];
      const which = shortList(changed.map(describe));
      return {
        what: say(
          `The chat departs from the screenplay in ${plural(changed.length, 'place')}: ${which.en}.`,
          `對話有 ${changed.length} 處和劇本不同：${which.zh}。`,
        ),
        why: say(
          'The executor types every message anew, and the app does not compare them with the screenplay.',
          '每一則訊息都是執行者重新打的，而應用程式不會拿它們和劇本比對。',
        ),
        cost: say('The chat says something that the screenplay did not.', '對話裡出現了劇本沒有寫的內容。'),
        advice: say(
          'Tell the executor to copy each line and its speaker exactly, and to add none. For this chat, set them right with a fine-tune or by hand.',
          '要求執行者逐字照抄每一則的內容與說話者，不要自行增加。這份對話可以用微調或手動改回來。',
        ),
        evidence: changed.flatMap((row) => unique([lineOf(row), messageOf(row)]).filter(Boolean)),
        calls: unique(changed.flatMap(({ step }) => step?.call ?? [])),
      };
    }),
};
