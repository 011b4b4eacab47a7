// Decides whether a cue that is missing from the chat was meant to be a message, by comparing it with the cues that are
// there.

import { groupBy } from '../../../../util/group-by.ts';
import { CONTINUED, type Cue } from './cues.ts';
import { lettersOf } from './words.ts';

export type Certainty = 'spoken' | 'unsure' | 'note';

const STAGE_VOICE =
  /^(?:旁白|誰|角色|說話者|who|speaker|場景|時間|地點|日期|系統|公告|置頂公告|標題|群組名?稱?|背景|動作|狀態|已讀|備?註|轉折點?|高潮點?|截圖點|narrator|scene|time|date|system|title|note|setting|action|status)$/;

const speakersIn = (cues: Cue[]) =>
  cues.flatMap(({ speaker, shape }) => (speaker && shape !== CONTINUED ? lettersOf(speaker) : []));

export function certaintyAmong(cues: Cue[], copied: Set<Cue>): (cue: Cue) => Certainty {
  const known = cues.filter((cue) => copied.has(cue) && cue.kind !== 'note');
  const [first, last] = [known[0], known.at(-1)];
  if (!first || !last) return ({ kind }) => (kind === 'note' ? 'note' : 'unsure');
  const shapes = new Set(known.map(({ shape }) => shape));
  const isMostlyTimed = known.filter(({ isTimed }) => isTimed).length >= known.length * 0.8;
  const preface = cues.filter(({ line }) => line < first.line);
  const introduced = lettersOf(
    preface
      .filter(({ block }) => block !== first.block)
      .map(({ speaker, words }) => `${speaker ?? ''}${words}`)
      .join(''),
  ).slice(0, 5000);

  // A cast list names each person once, while in a dialogue someone speaks more than once.
  const outside = groupBy(
    [...preface, ...cues.filter(({ line, block }) => line > last.line && block !== last.block)],
    ({ block }) => block,
  );
  const dialogues = new Set(
    [...outside].flatMap(([block, own]) => {
      const speakers = speakersIn(own);
      const isLoneOpening = block === first.block && speakers.length < 2;
      return block.opener === 'date' || isLoneOpening || new Set(speakers).size < speakers.length ? [block] : [];
    }),
  );

  function looksSpoken({ kind, speaker, shape, isKnown, isTimed }: Cue): boolean {
    if (kind === 'aside') return false;
    if (speaker === null) return kind !== 'text';
    if (shape === CONTINUED) return shapes.has(shape);
    const name = lettersOf(speaker);
    const isStamped = isTimed || shape.includes('9');
    if (isKnown) return shapes.has(shape) || shape.includes(':') || isStamped;
    return shapes.has(shape) && !STAGE_VOICE.test(name) && (isStamped || introduced.includes(name));
  }

  return (cue) => {
    const { kind, line, block, shape, isTimed } = cue;
    if (kind === 'note') return 'note';
    if (line >= first.line && line <= last.line) return looksSpoken(cue) ? 'spoken' : 'unsure';
    const runsOn = line > last.line && block === last.block;
    const isAlike = shape ? shapes.has(shape) : kind !== 'text';
    if (!runsOn && (!isAlike || (block.opener === 'about' && !(isMostlyTimed && isTimed)))) return 'note';
    const belongs = runsOn || (isMostlyTimed ? isTimed : dialogues.has(block));
    return belongs && isAlike && looksSpoken(cue) ? 'spoken' : 'unsure';
  };
}
