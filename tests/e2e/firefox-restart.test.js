// @module-tag slow
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'vitest';
import { closedAfterTest, expectDoneOnce, hasFirefox, launchFirefox, openPage } from '../support/browser.js';
import { ROOT, scratch } from '../support/files.js';
import { appPage, html, serve } from '../support/server.js';
import { needs } from '../support/tags.js';

const prefsIn = (file) => readFileSync(path.join(ROOT, file), 'utf8').match(/extensions\.webextensions\.\w+/g);

test('Firefox, set up as the guide says, keeps the runs when it closes', needs(hasFirefox), async () => {
  const server = closedAfterTest(await serve({ '/chat/completions': () => 'reply', '/': html(appPage()) }));
  const setup = {
    profile: scratch(),
    prefs: Object.fromEntries(prefsIn('docs/guide/recording.md').map((name) => [name, true])),
  };
  for (const made of [['first'], ['first', 'second']]) {
    const session = await launchFirefox(setup);
    try {
      const page = await openPage(session, server.url);
      await page.evaluate(async (body) => (await post('/v1/chat/completions', body)).text(), made.at(-1));
      await expectDoneOnce(session.viewer, made, () => 'reply');
    } finally {
      await session.close();
    }
  }
});
