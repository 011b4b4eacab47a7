// One lock for the viewer and the command line. A browser cannot create a file exclusively, so each writer creates its
// own marker file and then lists the folder. A writer that sees no other marker holds the lock.

import { bytesOf, textOf } from '../../../util/bytes.ts';
import { UserError } from '../../../util/text.ts';
import { wait } from '../../../util/wait.ts';
import type { Folder } from './folder.ts';

const DIRECTORY = 'data';
const PREFIX = 'crew-recorder-lock-';
const REFRESH_MS = 1000;
/** A mark that has not changed for this long was left by a writer that was killed. */
const STALE_MS = 5000;
const PATIENCE_MS = 30_000;

export const isLockFile = (name: string): boolean => name.startsWith(PREFIX);

/** A browser's swap file, or another writer's mark, can vanish at any moment. */
const removeMark = (folder: Folder, name: string) => folder.remove(`${DIRECTORY}/${name}`).catch(() => {});

async function acquire(folder: Folder, own: string, mark: () => Promise<void>): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;
  const seen = new Map<string, { content: string; since: number }>();
  const rivals = async () => (await folder.list(DIRECTORY)).filter((name) => isLockFile(name) && !name.startsWith(own));
  while (Date.now() < deadline) {
    const others = await rivals();
    if (others.length === 0) {
      await mark();
      if ((await rivals()).length === 0) return;
      await removeMark(folder, own);
    }
    for (const name of others) {
      const content = textOf(await folder.read(`${DIRECTORY}/${name}`).catch(() => null));
      const before = seen.get(name);
      if (before?.content !== content) seen.set(name, { content, since: Date.now() });
      else if (Date.now() - before.since > STALE_MS) await removeMark(folder, name);
    }
    // The wait is random, so that two writers that collided do not collide again.
    await wait(20 + Math.random() * 180);
  }
  throw new UserError(
    'Another publish is still writing to this site. Try again.',
    '另一次發布還在寫入這個網站，請再試一次。',
  );
}

export async function whileLocked<Result>(folder: Folder, work: () => Promise<Result>): Promise<Result> {
  const own = PREFIX + crypto.randomUUID();
  const mark = () => folder.writeTemporary(`${DIRECTORY}/${own}`, bytesOf(String(Date.now())));
  let refreshed = Promise.resolve();
  let timer: ReturnType<typeof setInterval> | undefined;
  try {
    await acquire(folder, own, mark);
    timer = setInterval(() => {
      refreshed = refreshed.then(mark).catch(() => {});
    }, REFRESH_MS);
    return await work();
  } finally {
    clearInterval(timer);
    await refreshed;
    await removeMark(folder, own);
  }
}
