import { plural, say, type Text } from '../../src/util/text.ts';

/** What a bench that runs in this tab is doing. Times are as `Date.now()` gives them. */
export interface Activity {
  stopper: AbortController;
  /** When each call that has no answer yet was sent. */
  sentAt: number[];
  retry: { at: number; cause: Text } | null;
}

const SLOW_MS = 3000;

/** Null while replies are coming in as they should. */
export function statusOf({ stopper, sentAt, retry }: Activity, now: number): Text | null {
  if (stopper.signal.aborted) return say('Stopping…', '停止中…');
  if (retry && retry.at > now) {
    const seconds = Math.ceil((retry.at - now) / 1000);
    return say(`${retry.cause.en} Trying again in ${seconds} s…`, `${retry.cause.zh}${seconds} 秒後重試…`);
  }
  const waited = now - Math.min(...sentAt);
  if (waited < SLOW_MS) return null;
  const seconds = Math.floor(waited / 1000);
  return say(
    `Waiting for the provider to answer ${plural(sentAt.length, 'call')}: ${seconds} s so far.`,
    `正在等供應商回應 ${sentAt.length} 次呼叫，已等了 ${seconds} 秒。`,
  );
}
