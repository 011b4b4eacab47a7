import { expect, test } from 'vitest';
import { installPermanently } from '../../../src/cli/browser/install.ts';

/** A browser whose reloads, and whose background's answers, fail for the given reasons in turn. */
function browserThat({ reloads = [], answers = [] }) {
  const attempt = async (failures) => (failures.length > 0 ? Promise.reject(new Error(failures.shift())) : undefined);
  const nothing = async () => {};
  const page = {
    setJavaScriptEnabled: nothing,
    goto: nothing,
    close: nothing,
    evaluate: (_, id) => attempt(id ? reloads : answers),
  };
  return { connected: true, installExtension: async () => 'id', newPage: async () => page };
}

const NOT_LISTED = 'Failed to find extension with id id.';

test('an extension that the browser does not list yet, or that does not answer yet, is tried again', async () => {
  expect(await installPermanently(browserThat({ reloads: [NOT_LISTED], answers: ['No receiver'] }), 'folder')).toBe(
    'id',
  );
});

test.each([
  [{ answers: Array(3).fill('No receiver') }, 'its background does not answer'],
  [{ reloads: Array(3).fill(NOT_LISTED) }, NOT_LISTED],
])('one that never starts is an error that names the cause', async (failures, cause) => {
  await expect(installPermanently(browserThat(failures), 'folder')).rejects.toThrow(
    `nothing would be recorded: ${cause}`,
  );
});
