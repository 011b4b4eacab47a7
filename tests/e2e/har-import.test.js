import { brotliCompressSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { closedAfterTest, startChromium } from '../support/browser.js';
import { CHAT_URL } from '../support/runs.js';
import { importFiles, seeText, textOf } from '../support/viewer.js';

const asking = (content) => JSON.stringify({ model: 'm', messages: [{ role: 'user', content }] });
const replyOf = (tokens) =>
  JSON.stringify({
    choices: [{ message: { content: 'Something with the morning coffee' } }],
    usage: { prompt_tokens: tokens },
  });
const har = (postData, response) =>
  JSON.stringify({
    log: {
      entries: [{ request: { method: 'POST', url: CHAT_URL, postData }, response: { status: 200, ...response } }],
    },
  });

test('the viewer reads Playwright’s zip and Polly’s brotli', async () => {
  const { viewer } = closedAfterTest(await startChromium());
  const zip = zipSync({
    'har.har': Buffer.from(har({ text: '', _file: 'request.json' }, { content: { _file: 'reply.dat' } })),
    'request.json': Buffer.from(asking('Which bread?')),
    'reply.dat': Buffer.from(replyOf(731)),
  });
  await importFiles(viewer, { 'bakery.zip': zip });
  await seeText(viewer, 'Tokens in731');
  expect(await textOf(viewer, '.toasts')).not.toContain('request.json');

  const chunk = brotliCompressSync(replyOf(864)).toString('base64');
  const content = { encoding: 'base64', text: JSON.stringify([chunk]) };
  const headers = [{ name: 'content-encoding', value: 'br' }];
  await importFiles(viewer, { 'polly.har': har({ text: asking('Which cake?') }, { headers, content }) });
  await seeText(viewer, 'Tokens in864');
});
