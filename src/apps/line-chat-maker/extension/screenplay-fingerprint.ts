import { markOfChat } from '../../../model/chat-fingerprint.ts';

/** A hash of each line that is not blank, which tells one screenplay from another without carrying it. */
export function markOfScreenplay(screenplay: string): number[] {
  const lines = screenplay.split('\n').map((line) => line.trim());
  return markOfChat({ messages: lines.filter(Boolean).map((text) => ({ text })) }).lines;
}
