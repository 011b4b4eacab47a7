import { listenToServer } from '../host/server/changes.ts';
import { clientOf } from '../host/server/client.ts';

const base = new URL('./', location.href);

export const ask = clientOf(base);

// A reload keeps the reader's place and whatever was typed.
export const changes = listenToServer(base, () => location.reload());
