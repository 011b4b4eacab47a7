// What the extension has stored, asked of the store through one of its pages. No test knows how the database is laid out.
import path from 'node:path';
import { build } from 'vite';
import { expect } from 'vitest';

let probeScript;

async function bundleProbe() {
  const lib = { entry: path.join(import.meta.dirname, 'store-probe.js'), formats: ['iife'], name: 'probe' };
  const options = { configFile: false, publicDir: false, logLevel: 'error', build: { lib, write: false } };
  const [{ output }] = await build(options);
  return output[0].code;
}

/** Runs one of the operations of store-probe.js in the viewer. */
export async function inStore(viewer, name, ...args) {
  const answer = await viewer.evaluate((...call) => globalThis.storeProbe?.(...call), name, args);
  if (answer !== undefined) return JSON.parse(answer);
  probeScript ??= bundleProbe();
  await viewer.evaluate(await probeScript);
  return inStore(viewer, name, ...args);
}

/** The library's list, oldest first. */
export const storedRuns = (viewer) => inStore(viewer, 'runs');

/** Every recording without its calls, oldest first, and then those in the bin. */
export const storedRecordings = (viewer) => inStore(viewer, 'recordings');

/** The calls of every recording, in order. With `isBrief`, a body is its length and its first characters. */
export const storedCalls = (viewer, isBrief = false) => inStore(viewer, 'calls', isBrief);

/** The whole database as one text, for showing that something is nowhere in it. */
export const everythingStored = async (viewer) => JSON.stringify(await inStore(viewer, 'everything'));

/** Waits until this many calls have ended, and gives all that are stored. */
export async function settledCalls(viewer, number, isBrief = false) {
  await expect
    .poll(() => inStore(viewer, 'endedCalls'), { timeout: 30_000 + 400 * number })
    .toBeGreaterThanOrEqual(number);
  return storedCalls(viewer, isBrief);
}

/** It waits for the final state, since a closed tab's call can be marked interrupted just before its reply is collected. */
export async function expectDoneOnce(viewer, bodies, replyTo) {
  await settledCalls(viewer, bodies.length);
  const outline = ({ state, req, res }) => `${state} ${req} ${res === replyTo(req)}`;
  await expect
    .poll(async () => (await storedCalls(viewer)).map(outline).sort())
    .toEqual(bodies.map((body) => `done ${body} true`).sort());
}
