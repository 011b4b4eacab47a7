// The trip planner on the real SDKs, against its own stand-in provider. It is not part of the project.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { recordingOf } from './runs.js';

export const TRIP_DIR = process.env.TRIP_DIR;
export const hasTrip = Boolean(TRIP_DIR);
export const TRIP_SDKS = ['chat', 'responses', 'anthropic', 'gemini', 'vercel', 'mixed'];

// A process of its own, so that no test shares the replaced fetch.
const SCRIPT = `
const [sdk, dynamic] = process.argv.slice(2);
const [rec, send] = [[], fetch];
globalThis.fetch = async (url, init) => {
  const at = Date.now();
  const response = await send(url, init);
  const res = await response.clone().text();
  rec.push({ url: String(url), method: 'POST', status: response.status, at, ms: Date.now() - at, req: init.body, res });
  return response;
};
const [{ serve }, { run }] = await Promise.all([import('./server.js'), import('./pipeline.js')]);
const server = await serve();
await run(sdk, server.base, '3 days in Lisbon', { dynamic: dynamic === 'true' });
server.close();
console.log(JSON.stringify(rec));`;

/** Loading the SDKs takes seconds, so a worker makes each run once. */
const outputs = new Map();

/** A recording of one run. `dynamic` puts the time into each system prompt. */
export async function tripRun(sdk, { dynamic = false } = {}) {
  const args = ['--input-type=module', '-e', SCRIPT, process.execPath, sdk, String(dynamic)];
  const key = `${sdk} ${dynamic}`;
  if (!outputs.has(key)) outputs.set(key, promisify(execFile)(process.execPath, args, { cwd: TRIP_DIR }));
  const { stdout } = await outputs.get(key);
  return recordingOf(JSON.parse(stdout), { topic: '3 days in Lisbon', logs: [], script: null, screenplay: '' });
}
