// A run's title, and the name of its file.
import type { Mask } from '../../../masking/mask.ts';
import type { Exchange } from '../../../model/recording.ts';
import { slug } from '../../../model/recording-names.ts';
import { readCall, userText } from '../../../providers/calls.ts';
import { excerpt } from '../../../util/text.ts';

const PART_LENGTH = 60;
/** A name of 255 bytes must hold them in any script. */
const FILE_WORDS_LENGTH = 40;

/** What a key can be made of. */
const TOKEN = /[\w+=.~%-]+/g;
const CUT_TOKEN = /[\w+=.~%/-]+…$/;

/** It never stops inside a token, since half of a key that is learnt later could not be found and masked. */
function opening(text: string, mask: Mask): string {
  const words = excerpt(mask.text(text).trimStart(), PART_LENGTH);
  return words.replace(CUT_TOKEN, '…');
}

/** Such as "POST /api/chat · Plan a day in Tainan". `label` is the incoming request, where there is one. */
export function titleOfRun(label: string | undefined, first: Exchange, mask: Mask): string {
  const call = readCall(first, 0);
  const parts = [label ?? '', userText(call) || call.request.system].map((text) => opening(text, mask));
  return parts.filter(Boolean).join(' · ') || opening(call.request.model, mask) || 'Run';
}

/** A file keeps its name, so the name holds nothing that could turn out to be a key. */
const isPlainWord = (token: string) => token.length < 8 || /^[A-Z]?[a-z]{1,12}\.?$/.test(token);

/**
 * Such as `run-20260102-030405-POST-api-chat-Plan-a-day-in-Tainan-1a2b3c.jsonl`, with the time in UTC. A watcher such as
 * nodemon restarts its server whenever a `.json` file changes, which would break every request at its first call.
 */
export function fileNameOfRun(title: string, at: number, id: string): string {
  const stamp = new Date(at).toISOString().slice(0, 19).replace(/[-:]/g, '').replace('T', '-');
  const words = slug(title.replace(TOKEN, (token) => (isPlainWord(token) ? token.replaceAll('.', ' ') : ' ')));
  return `run-${stamp}-${slug(`${[...words].slice(0, FILE_WORDS_LENGTH).join('')} ${id.slice(0, 6)}`)}.jsonl`;
}
