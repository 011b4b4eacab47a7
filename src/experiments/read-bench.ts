import type { App } from '../model/run.ts';
import { asObject } from '../util/json.ts';
import { type Bench, isRerun, validBench } from './bench.ts';
import { withRepliesRechecked } from './reply-rules.ts';

/** Reads a bench that was stored or exported. */
export function benchFromJson(value: unknown, apps: App[]): Bench {
  const bench = validBench(value);
  // Version 1 checked each side against its own request.
  return isRerun(bench) && asObject(value).crewRecorderBench === 1 ? withRepliesRechecked(bench, apps) : bench;
}
