import { unique } from '../../../../util/json.ts';
import { paragraph, plural, say, type Text } from '../../../../util/text.ts';
import type { AppRule } from '../run.ts';
import { type BuildRow, buildsOf } from '../screenplay/builds.ts';
import { lineOf, quoted, shortList } from '../screenplay/wording.ts';

function whyOf(lost: BuildRow[]): Text {
  const [skipped, refused, removed] = (['skipped', 'refused', 'removed'] as const).map(
    (way) => lost.filter(({ ways }) => ways.includes(way)).length,
  );
  const parts = [
    ...(skipped
      ? [say(`The executor never sent ${plural(skipped, 'line')}.`, `有 ${skipped} 則執行者從未送出。`)]
      : []),
    ...(refused
      ? [
          say(
            `The app dropped ${plural(refused, 'line')} that the executor sent.`,
            `有 ${refused} 則送出後被應用程式丟掉。`,
          ),
        ]
      : []),
    ...(removed
      ? [
          say(
            `The executor wrote ${plural(removed, 'line')}, then left ${removed === 1 ? 'it' : 'them'} out when it rewrote the chat.`,
            `有 ${removed} 則寫入後，又在執行者整份取代對話時被拿掉。`,
          ),
        ]
      : []),
  ];
  return paragraph(parts);
}

const CHECK = say(
  'Number the lines of the screenplay and have the executor check each number against the chat before it ends. For this chat, put the lines back with a fine-tune.',
  '替劇本的每一則編號，並要求執行者結束前逐號核對對話。這份對話可以用微調把遺失的內容補回去。',
);
const NO_BARE_QUOTES = say(
  ' Tell the writer that a quoted reply needs words of its own.',
  '另外請告訴編劇：引用回覆一定要有自己的內文。',
);

export const lineLost: AppRule = {
  id: 'line-lost',
  severity: 'error',
  title: say('Lines of the screenplay were lost', '劇本有內容遺失了'),
  find: ({ steps }) =>
    buildsOf(steps).flatMap(({ rows }) => {
      const lost = rows.filter(({ outcome }) => outcome === 'lost');
      if (lost.length === 0) return [];
      const evidence = lost.map(lineOf);
      const which = shortList(evidence.map(quoted));
      const hasQuote = lost.some(({ cues }) => cues[0]?.kind === 'quote');
      const calls = unique(lost.flatMap(({ step }) => step?.call ?? []));
      const allRefused = lost.every(({ ways }) => ways.includes('refused'));
      return {
        what: say(
          `The chat lacks ${plural(lost.length, 'line')} of the screenplay: ${which.en}.`,
          `對話少了劇本裡的 ${lost.length} 則：${which.zh}。`,
        ),
        why: whyOf(lost),
        cost: say(
          'The chat is not the one that was written, and a later line may answer something that nobody said.',
          '對話和寫好的劇本不一樣，後面的訊息可能在回應一句沒有人說過的話。',
        ),
        advice: hasQuote ? say(CHECK.en + NO_BARE_QUOTES.en, CHECK.zh + NO_BARE_QUOTES.zh) : CHECK,
        evidence,
        calls,
        ...(allRefused && { follows: { rules: ['messages-dropped'], calls } }),
      };
    }),
};
