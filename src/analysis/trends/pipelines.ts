// Sorts runs into pipelines, and follows each role through the edits that change its id.

import { GENERAL_APP } from '../../model/general-app.ts';
import { unique } from '../../util/json.ts';
import { similarity } from '../../util/similarity.ts';
import { excerpt, say, type Text } from '../../util/text.ts';
import { sentencesOf } from '../roles/wording.ts';
import type { Entry, RoleHistory, TrendRun } from './members.ts';
import type { Sample, Setup } from './run-sample.ts';
import { withResults } from './yardstick.ts';

/** A run, under the name that its caller knows it by: a file, or an id in the store. */
export interface Pipeline {
  id: string;
  name: Text;
  appId: string;
  host: string;
  roles: RoleHistory[];
  runs: TrendRun[];
}

const ALIKE = 0.5;
/** This weak similarity is enough to match a role if all other roles are matched, and it has the same position. */
const FAINTLY_ALIKE = 0.25;

const knownWords = new WeakMap<Setup, Set<string>>();

/** The words of a role's tool names, and of the sentences that no other role has, since many roles share a preamble. */
function wordsOf(setup: Setup, { setups }: Sample): Set<string> {
  const known = knownWords.get(setup);
  if (known) return known;
  const sentences = (one: Setup) => sentencesOf(one.prompts[0]?.text ?? '');
  const shared = new Set(setups.filter((other) => other !== setup).flatMap(sentences));
  const own = sentences(setup).filter((sentence) => !shared.has(sentence));
  const text = (own.length > 0 ? own : sentences(setup)).join(' ').toLowerCase();
  const words = new Set([...(text.match(/\p{sc=Han}|[^\P{L}\p{sc=Han}]{4,}/gu) ?? []), ...setup.firstTools]);
  knownWords.set(setup, words);
  return words;
}

function likeness(setup: Setup, sample: Sample, { keys, last }: RoleHistory): number {
  if (keys.has(setup.key)) return 3;
  if (setup.isKnown || last.setup.isKnown) return 0;
  const [a, b] = [wordsOf(setup, sample), wordsOf(last.setup, last.sample)];
  const shared = a.size > 0 ? similarity(a, b) : 0;
  const hasSameTools = setup.firstTools.length > 0 && setup.firstTools.join() === last.setup.firstTools.join();
  return shared + (setup.name.en === last.setup.name.en ? 0.4 : 0) + (hasSameTools ? 0.3 : 0);
}

/** `together` says whether two keys occur in the same run, which proves that they are different roles. */
function match(
  sample: Sample,
  tracks: RoleHistory[],
  together: (a: string, b: string) => boolean,
): Map<RoleHistory, Setup> {
  const pairs = sample.setups
    .flatMap((setup) => tracks.map((track) => ({ setup, track, score: likeness(setup, sample, track) })))
    .filter(({ setup, track }) => track.keys.has(setup.key) || ![...track.keys].some((key) => together(key, setup.key)))
    .sort((a, b) => b.score - a.score);
  const [matched, taken] = [new Map<RoleHistory, Setup>(), new Set<Setup>()];
  for (const { setup, track, score } of pairs) {
    const fillsItsPlace =
      taken.size > 0 &&
      taken.size === sample.setups.length - 1 &&
      sample.setups.indexOf(setup) === track.last.sample.setups.indexOf(track.last.setup);
    if (matched.has(track) || taken.has(setup) || score < (fillsItsPlace ? FAINTLY_ALIKE : ALIKE)) continue;
    matched.set(track, setup);
    taken.add(setup);
  }
  return matched;
}

function join(pipeline: Pipeline, entry: Entry, matched: Map<RoleHistory, Setup>): void {
  const { sample } = entry;
  const setups = new Map<RoleHistory, Setup>();
  for (const setup of sample.setups) {
    const last = { setup, sample };
    const found = [...matched].find(([, one]) => one === setup)?.[0];
    const track: RoleHistory = found ?? { id: setup.key, name: setup.name, keys: new Set(), aliases: new Set(), last };
    if (!found) pipeline.roles.push(track);
    Object.assign(track, { last, name: setup.name });
    track.keys.add(setup.key);
    for (const alias of [setup.id, setup.key, setup.name.en, setup.name.zh]) track.aliases.add(alias.toLowerCase());
    setups.set(track, setup);
  }
  pipeline.runs.push({ ...entry, setups, results: new Map() });
  pipeline.host ||= sample.host;
}

function nameOf({ appId, roles }: Pipeline): Text {
  if (appId !== GENERAL_APP.id) return say(appId, appId);
  const listed = (names: string[], comma: string) => excerpt(unique(names).join(comma), 60);
  const names = roles.map(({ name }) => name);
  return say(
    listed(
      names.map(({ en }) => en),
      ', ',
    ),
    listed(
      names.map(({ zh }) => zh),
      '、',
    ),
  );
}

/**
 * Runs belong to one pipeline if they are of the same app, or if they share more than half the roles of the smaller
 * run.
 */
export function pipelinesOf(entries: Entry[]): Pipeline[] {
  const casts = unique(entries.map(({ sample }) => sample.setups.map(({ key }) => key).join(' ')));
  const pairs = new Set(casts.flatMap((cast) => cast.split(' ').flatMap((a, _, keys) => keys.map((b) => `${a} ${b}`))));
  const together = (a: string, b: string) => pairs.has(`${a} ${b}`);
  const pipelines: Pipeline[] = [];
  for (const entry of entries) {
    const { appId, host, setups } = entry.sample;
    const [best] = pipelines
      .filter((one) => one.appId === appId && (appId !== GENERAL_APP.id || !host || !one.host || one.host === host))
      .map((pipeline) => ({ pipeline, matched: match(entry.sample, pipeline.roles, together) }))
      .filter(({ pipeline, matched }) => {
        const opensAlike = pipeline.roles[0] !== undefined && matched.get(pipeline.roles[0]) === setups[0];
        const smaller = Math.min(setups.length, pipeline.roles.length);
        return appId !== GENERAL_APP.id || 2 * matched.size + Number(opensAlike) > smaller;
      })
      .sort((a, b) => b.matched.size - a.matched.size);
    const wanted = appId === GENERAL_APP.id ? (setups[0]?.key ?? appId) : appId;
    const id = pipelines.some((other) => other.id === wanted) ? `${wanted}-${pipelines.length + 1}` : wanted;
    const pipeline = best?.pipeline ?? { id, name: say('', ''), appId, host, roles: [], runs: [] };
    if (!best) pipelines.push(pipeline);
    join(pipeline, entry, best?.matched ?? new Map());
  }
  return pipelines.map((pipeline) => ({ ...pipeline, name: nameOf(pipeline), runs: withResults(pipeline.runs) }));
}

export const roleNamed = ({ roles }: Pipeline, name: string): RoleHistory | undefined =>
  roles.find(({ id }) => id === name) ?? roles.find(({ aliases }) => aliases.has(name.toLowerCase()));
