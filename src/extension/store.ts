import { isPipelineRequest } from '../apps/endpoints.ts';
import { announce } from '../store/changes.ts';
import { connectionTo, type Store } from '../store/database.ts';

/** The browser's one store, which the background, the popup and every viewer share. */
export const store: Store = { database: connectionTo('crew-recorder'), announce, now: Date.now, isPipelineRequest };
