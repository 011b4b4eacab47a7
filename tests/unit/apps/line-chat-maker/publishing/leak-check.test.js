import { expect, test } from 'vitest';
import { encodeGrid, openDiskSite } from '../../../../../src/apps/line-chat-maker/cli/disk-site.ts';
import { planPublish } from '../../../../../src/apps/line-chat-maker/publishing/publish.ts';
import { applyPlan } from '../../../../../src/apps/line-chat-maker/publishing/site.ts';
import { copyOfSite, hasCheckouts, run, SITE_FILES, scratch } from '../../../../support/files.js';
import { runOf, writer } from '../../../../support/runs.js';
import { needs } from '../../../../support/tags.js';

const CASES = [
  ['a reply', 'Ring Bearer disappeared.', null, true],
  ['an embed', 'plain', '<div>Ring Bearer disappeared.</div>', true],
  ['a short word', 'The Bearer left.', null, false],
  ['what is masked', 'at 192.168.0.7 in /home/someone/', null, false],
];

async function publishWarns(folder, text, embed) {
  const source = runOf([writer(text)], { crewRecorder: { version: 1, id: 'one', name: 'one', embed } });
  const plan = await planPublish(await openDiskSite(folder), source, {}, encodeGrid);
  await applyPlan(plan);
  return plan.warnings.some(({ en }) => en.includes('no-leak.mjs'));
}

test.each(CASES)('the warning of the site’s leak check is right for %s', async (_, text, embed, fails) => {
  expect(await publishWarns(scratch(SITE_FILES), text, embed)).toBe(fails);
});

test.each(CASES)('the real check agrees for %s', needs(hasCheckouts), async (_, text, embed) => {
  const cwd = copyOfSite();
  const warned = await publishWarns(cwd, text, embed);
  expect((await run(process.execPath, ['test/no-leak.mjs'], { cwd })).code).toBe(warned ? 1 : 0);
});
