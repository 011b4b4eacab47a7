import { hostOf, isLoopback } from '../../core/endpoints.ts';
import { APP_URL } from '../../line-chat-maker/app.ts';
import { readSetting } from '../../store/settings.ts';
import { store } from '../../store/shared.ts';
import type { Visit } from '../protocol/messages.ts';

/** Where events come from. The tab and the address are the browser's word, not the page's. */
export interface Source {
  visit: Visit;
  tabId: number;
  url: string;
}

export const originOf = ({ url }: Source): string => new URL(url).origin;

/** A page's ids count only within its own visit, so it cannot reach another's rows. */
export const keyOf = ({ visit }: Source, id: number): string => `${visit.id}:${id}`;

export async function isRecordedSite(source: Source): Promise<boolean> {
  const isApp = source.url.startsWith(APP_URL) || (source.visit.isApp && isLoopback(hostOf(source.url)));
  return isApp || (await readSetting(store, 'sites')).includes(originOf(source));
}
