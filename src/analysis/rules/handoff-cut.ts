import type { Run } from '../../model/run.ts';
import { count, say } from '../../util/text.ts';
import { type Handoff, handoffsOf } from '../handoffs/index.ts';
import { unescaped } from '../handoffs/words.ts';
import { agentOfCall } from '../roles/by-agent.ts';
import { type Fault, type Rule, roleNameOf } from './rule.ts';

const LAST_CHARACTERS = 30;

function faultOf(run: Run, { from, to, written, received }: Handoff): Fault {
  const whole = unescaped(written).trim();
  const ending = [...received].slice(-LAST_CHARACTERS).join('').replace(/\s+/g, ' ').trim();
  // Re-wrapping and quote prefixes change the length, so figures are given only for a plain cut.
  const lost = whole.startsWith(received) ? whole.slice(received.length) : null;
  const [writer, reader] = [roleNameOf(run, from), roleNameOf(run, to)];
  return {
    what: say(
      `${reader.en} got only the start of what ${writer.en} wrote. It stops at “…${ending}”.`,
      `${reader.zh} 只收到 ${writer.zh} 所寫內容的開頭，停在「…${ending}」。`,
    ),
    why: say(
      'The recorded reply goes on from there, so it was shortened on the way, most likely to a fixed length.',
      '錄到的回覆後面還有內容，所以是在轉交途中被截短的，很可能是截到固定的長度。',
    ),
    cost: lost
      ? say(
          `The request lacks the last ${count(lost.length)} of its ${count(whole.length)} characters.`,
          `原文有 ${count(whole.length)} 個字元，請求少了最後 ${count(lost.length)} 個。`,
        )
      : say('The request lacks the rest of it.', '請求少了後面的內容。'),
    evidence: lost ? [received, lost.trim()] : [received, written],
    evidenceTitles: [
      say('Arrived', '送達的部分'),
      lost ? say('Did not arrive', '沒有送達的部分') : say('Written', '寫出的內容'),
    ],
    advice: say(
      'Look for a length limit, such as slice(0, n), where this request is built. Pass the whole text, or ask for a shorter one.',
      '檢查組出這個請求的程式有沒有長度限制，例如 slice(0, n)。請傳入全文，或要求模型寫短一點。',
    ),
    calls: [to, from],
    handoff: { from, to },
  };
}

export const handoffCut: Rule = {
  id: 'handoff-cut',
  severity: 'warning',
  title: say('A hand-off was cut short', '交接的內容被截斷'),
  find: (run) =>
    handoffsOf(run)
      // A framework gives its own helpers a preview on purpose, and the user's code has no say in it.
      .filter(({ extent, to }) => extent === 'cut' && !agentOfCall(to)?.isHelper)
      .map((handoff) => faultOf(run, handoff)),
};
