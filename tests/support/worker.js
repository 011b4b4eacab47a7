import { expect } from 'vitest';
import { until } from './browser.js';

/** The background worker. The browser is asked for it, because Puppeteer's own list goes wrong after a reload. */
export async function workerOf({ browser, viewerUrl }) {
  const root = await browser.target().createCDPSession();
  const target = await until(async () =>
    (await root.send('Target.getTargets')).targetInfos.find(
      ({ type, url }) => type === 'service_worker' && url.includes(new URL(viewerUrl).host),
    ),
  );
  const client = await root.connection().createSession(target);
  async function evaluate(code) {
    const expression = typeof code === 'string' ? code : `(${code})()`;
    expect(await client.send('Runtime.evaluate', { expression })).not.toHaveProperty('exceptionDetails');
  }
  return { client, evaluate };
}
