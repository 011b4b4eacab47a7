// Pairs the roles of two runs by what they are. Neither their order nor their ids can tell, since an id is a prompt's hash.

import type { Call } from '../../model/call.ts';
import type { Role, Run } from '../../model/run.ts';
import { memoize } from '../../util/memoize.ts';
import { similarity, wordSet } from '../../util/similarity.ts';
import { promptsOf } from '../roles/prompt.ts';
import { withoutVolatile } from '../volatile/values.ts';
import { inRunOrder, Matching, mapPair, type Pair } from './pair.ts';
import { inputOf, outputOf, promptOf } from './texts.ts';

/** The share of their own words that two versions of one prompt have in common. */
const SIMILAR_PROMPT = 0.4;
/** A role whose prompt was rewritten is still recognised if its input is this similar. */
const SIMILAR_INPUT = 0.8;
const LONGEST_READ = 20_000;

interface Cast {
  run: Run;
  role: Role;
  first: Call;
}

export const wordsIn = (text: string): Set<string> => wordSet(withoutVolatile(text.slice(0, LONGEST_READ), ' '));

export const isAppRole = ({ app }: Run, role: Role): boolean => app.roles?.some(({ id }) => id === role.id) ?? false;

const toolsOf = ({ first }: Cast) => first.request.tools.map(({ name }) => name).sort();
const jobOf = memoize(({ first }: Cast) => `${first.notRead} ${promptsOf([first]).get(first)?.job}`);
const promptWords = memoize(({ first }: Cast) => wordsIn(promptOf(first)));

/** The words in all of a run's prompts, which tell no role from another. */
function commonWords([first, ...others]: Cast[]): string[] {
  if (!first || others.length === 0) return [];
  return [...promptWords(first)].filter((word) => others.every((other) => promptWords(other).has(word)));
}

function scorer(casts: Pair<Cast[]>): (pair: Pair<Cast>) => number {
  const common = new Set(Object.values(casts).flatMap(commonWords));
  const read = memoize((cast: Cast) => ({
    prompt: new Set([...promptWords(cast)].filter((word) => !common.has(word))),
    input: wordsIn(inputOf(cast.run, cast.first)),
    output: wordsIn(outputOf(cast.first)),
    tools: new Set(toolsOf(cast)),
  }));
  return ({ a, b }) => {
    if (a.first.notRead !== b.first.notRead || isAppRole(a.run, a.role) || isAppRole(b.run, b.role)) return 0;
    const alike = (part: keyof ReturnType<typeof read>) => similarity(read(a)[part], read(b)[part]);
    const isNamedAlike = a.role.givenName !== '' && a.role.givenName === b.role.givenName;
    const prompt = isNamedAlike || jobOf(a) === jobOf(b) ? 1 : alike('prompt');
    if (prompt < SIMILAR_PROMPT && alike('input') < SIMILAR_INPUT) return 0;
    return 3 * prompt + alike('input') + alike('output') + alike('tools');
  };
}

/** The roles that were called, in the order of their first calls. */
export function pairRoles(runs: Pair<Run>): Pair<Role | undefined>[] {
  const casts = mapPair(runs, (run) =>
    run.roles.flatMap((role): Cast[] => (role.calls[0] ? [{ run, role, first: role.calls[0] }] : [])),
  );
  const matching = new Matching(casts);
  matching.byKey((cast) => (isAppRole(cast.run, cast.role) ? cast.role.id : `${jobOf(cast)} ${toolsOf(cast)}`));
  matching.byScore(scorer(casts));
  return inRunOrder(matching.result, ({ first }: Cast) => first.index).map((pair) =>
    mapPair(pair, (cast) => cast?.role),
  );
}
