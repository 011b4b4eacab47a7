// A page's mask is kept from one message to the next, so that what its requests repeat is masked only once.

import { keyMask } from '../../masking/key-mask.ts';
import type { Mask } from '../../masking/mask.ts';
import { maskRequest } from '../../masking/recording.ts';
import { PieceTable } from '../../model/request-pieces/table.ts';
import { type Body, bodyFrom, type RequestBody } from '../../util/bytes.ts';

export interface PageMask extends Mask {
  request(body: Body | null): RequestBody | null;
}

/** Each mask caches the distinct text of its page's requests, so only the masks of the latest pages are kept. */
const MAX_PAGES = 4;
const masks = new Map<string, { keys: string; mask: PageMask }>();

function newPageMask(keys: string[]): PageMask {
  const [mask, table] = [keyMask(keys), new PieceTable()];
  // A Request, a Blob or a buffer arrives as bytes, even where it holds text.
  const decoded = (body: Body) => (typeof body === 'string' ? body : bodyFrom(body));
  return { ...mask, request: (body) => body && maskRequest(table.share(decoded(body)), mask) };
}

/** The page's mask. It is rebuilt whenever the page's keys change. */
export function maskOfPage(visitId: string, keys: string[]): PageMask {
  const [known, wanted] = [masks.get(visitId), JSON.stringify(keys.toSorted())];
  const mask = known?.keys === wanted ? known.mask : newPageMask(keys);
  masks.delete(visitId);
  masks.set(visitId, { keys: wanted, mask });
  for (const oldest of [...masks.keys()].slice(0, -MAX_PAGES)) masks.delete(oldest);
  return mask;
}
