import 'fake-indexeddb/auto';
import { beforeEach, expect, test, vi } from 'vitest';
import { syncSites } from '../../../src/extension/background/sites.ts';
import { askToAddSite, askToCallHost, removeSite } from '../../../src/extension/protocol/sites.ts';
import { store } from '../../../src/extension/store.ts';
import { readSetting, writeSetting } from '../../../src/store/settings.ts';

const fake = vi.hoisted(() => ({ allows: false, hosts: new Set(), session: new Map() }));

vi.mock('webextension-polyfill', () => ({
  default: {
    storage: {
      session: {
        get: async () => Object.fromEntries(fake.session),
        set: async (values) => Object.entries(values).map(([key, value]) => fake.session.set(key, value)),
        remove: async (key) => fake.session.delete(key),
      },
    },
    permissions: {
      request: async ({ origins }) => fake.allows && Boolean(fake.hosts.add(origins[0])),
      contains: async ({ origins }) => fake.hosts.has(origins[0]),
      remove: async ({ origins }) => fake.hosts.delete(origins[0]),
    },
    runtime: { sendMessage: () => syncSites(), getManifest: () => ({}) },
    scripting: { unregisterContentScripts() {}, registerContentScripts() {} },
    tabs: { query: async () => [] },
  },
}));

beforeEach(async () => {
  fake.hosts.clear();
  fake.session.clear();
  await writeSetting(store, 'sites', []);
});

const STEPS = {
  allow: askToAddSite,
  deny: askToAddSite,
  'allow-calls': askToCallHost,
  remove: removeSite,
  revoke: () => fake.hosts.clear(),
};
const [SITE, SIBLING, LOCAL] = ['http://a.test:3000', 'http://a.test:4000', 'http://localhost:3000'];

test.each([
  [`allow ${SITE}; allow ${SITE}`, [SITE]],
  [`deny ${SITE}`, []],
  [`deny ${SITE}; allow ${SIBLING}`, [SIBLING]],
  [`deny ${SITE}; allow-calls ${SIBLING}`, []],
  [`allow ${SITE}; allow ${SIBLING}; remove ${SIBLING}`, [SITE]],
  [`allow ${SITE}; revoke; allow-calls ${SITE}`, []],
  [`allow ${LOCAL}; deny ${SITE}`, [LOCAL]],
  [`allow ${LOCAL}; remove ${LOCAL}`, []],
])('after "%s" the recorded sites are %j', async (steps, sites) => {
  for (const [step, origin] of steps.split('; ').map((words) => words.split(' '))) {
    fake.allows = step.startsWith('allow');
    await STEPS[step](origin);
    await syncSites();
  }
  expect(await readSetting(store, 'sites')).toEqual(sites);
});
