import { readRunAs } from '../analysis/read-run.ts';
import { type Bench, isRerun } from '../experiments/bench.ts';
import { HOST_MASK, homeFolders, hostFinders } from '../masking/hosts-and-paths.ts';
import { keyFinders } from '../masking/key-mask.ts';
import { type Finder, type Mask, maskWith } from '../masking/mask.ts';
import { anyOf, finder } from '../masking/patterns.ts';
import { keysInRecording, maskRecording } from '../masking/recording.ts';
import type { Call } from '../model/call.ts';
import type { App, Run } from '../model/run.ts';
import { jobIdOf, pictureAddressesIn } from '../providers/calls.ts';
import { type Body, pictureType, textOf } from '../util/bytes.ts';
import { mapStrings, unique } from '../util/json.ts';
import { hostOf, isLoopback } from '../util/urls.ts';

/** Hosts that are safe to publish. Any other host that a run calls may be the user's own. */
const PUBLIC_HOSTS = [
  HOST_MASK,
  'api.groq.com',
  'api.openai.com',
  'generativelanguage.googleapis.com',
  'openrouter.ai',
  'api.anthropic.com',
  'api.mistral.ai',
  'api.deepseek.com',
  'api.together.xyz',
  'api.x.ai',
];

function addressesOf({ recording, calls }: Run): string[] {
  const pictures = calls.flatMap(({ endpoint, exchange }) =>
    endpoint === 'job-poll' ? pictureAddressesIn(textOf(exchange.res)) : [],
  );
  return [recording.page ?? '', ...calls.map(({ exchange }) => exchange.url), ...pictures];
}

const ownHosts = (addresses: string[], known: string[]) =>
  unique(addresses.map(hostOf)).filter((host) => host && !isLoopback(host) && !known.includes(host));

/** Each job id gets its own replacement, so that a job's order, polls and download can still be matched up. */
function jobFinder(calls: Call[]): Finder {
  const known = unique(calls.map(jobIdOf)).filter((id) => id.length >= 8 && !/^masked-job-\d+$/.test(id));
  const numbers = new Map(known.map((id, position) => [id, position + 1]));
  function standIn(id: string): string {
    if (!numbers.has(id)) numbers.set(id, numbers.size + 1);
    return `masked-job-${numbers.get(id)}`;
  }
  return finder({ pattern: new RegExp(`${anyOf(known)}|img_[0-9a-f]{20,}`), certain: true, standIn });
}

/** The mask for anything that will be public. It hides keys, private hosts, job ids and home folders. */
export const privateMask = (run?: Run): Mask => maskOf(run, run ? addressesOf(run) : [], run ? [run.app] : []);

function maskOf(run: Run | undefined, addresses: string[], apps: App[]): Mask {
  const keys = keyFinders(run && keysInRecording(run.recording));
  const mask = maskWith([
    ...keys,
    ...hostFinders(ownHosts(addresses, [...PUBLIC_HOSTS, ...apps.flatMap(({ publicHosts = [] }) => publicHosts)])),
    jobFinder(run?.calls ?? []),
    ...homeFolders,
  ]);
  // Pictures are not masked, since their bytes can spell a short host name by chance.
  const isPicture = (body: Body) => typeof body !== 'string' && pictureType(body) !== null;
  return { ...mask, body: (body) => (isPicture(body) ? maskWith(keys) : mask).body(body) };
}

export const madePublic = <Own extends Run>(run: Own): Own =>
  readRunAs(run.app as App<Own>, maskRecording(run.recording, privateMask(run)));

const addressesOfBench = (bench: Bench): string[] => [
  bench.baseUrl,
  ...(isRerun(bench) ? bench.rerun.context.calls.map(({ url }) => url) : [bench.template?.request.url ?? '']),
  ...bench.trials.flatMap(({ host }) => (host ? `http://${host}` : [])),
];

export const benchMadePublic = <Own extends Bench>(bench: Own, apps: App[]): Own =>
  mapStrings(bench, maskOf(undefined, addressesOfBench(bench), apps).text);
