import { countsAsCall } from '../profiles/endpoints.ts';
import { announce } from './changes.ts';
import { connectionTo, type Store } from './database.ts';

/** The browser's one store, which the background, the popup and every viewer share. */
export const store: Store = { database: connectionTo('crew-recorder'), announce, now: Date.now, countsAsCall };
