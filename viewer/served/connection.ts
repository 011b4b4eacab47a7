import { listenToServer } from '../host/server/changes.ts';
import { clientOf, withCachedSettings } from '../host/server/client.ts';

const base = new URL('./', location.href);

// A reload keeps the reader's place and whatever was typed.
export const changes = listenToServer(base, () => location.reload());

export const ask = withCachedSettings(clientOf(base), changes.subscribe);
