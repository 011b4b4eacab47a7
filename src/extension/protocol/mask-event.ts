import { safeHeaders } from '../../masking/headers.ts';
import type { Mask } from '../../masking/mask.ts';
import { bodyFrom } from '../../util/bytes.ts';
import { mapStrings } from '../../util/json.ts';
import { REPLAYED_HEADER } from './channel.ts';
import type { PageEvent } from './events.ts';

/** Every event passes through here before it is stored anywhere. */
export function maskEvent(event: PageEvent, mask: Mask): PageEvent {
  const { type, ...fields } = event;
  const masked = { type, ...mapStrings({ ...fields, body: null }, mask.text) } as PageEvent;
  if ('headers' in masked) {
    const isReplayed = type === 'call-end' && masked.headers.some(([name]) => name === REPLAYED_HEADER);
    masked.headers = Object.entries({
      ...safeHeaders(masked.headers),
      ...(isReplayed && { [REPLAYED_HEADER]: 'true' }),
    });
  }
  if (!('body' in event) || event.body === null) return masked;
  const body = typeof event.body === 'string' || type === 'upload' ? event.body : bodyFrom(event.body);
  return { ...masked, body: mask.body(body) } as PageEvent;
}
