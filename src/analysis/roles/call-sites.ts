// Tells roles apart, and names them, by the user's own code that made their calls.

import type { Call } from '../../model/call.ts';
import type { CallSite } from '../../model/recording.ts';
import { groupBy } from '../../util/group-by.ts';
import { unique } from '../../util/json.ts';
import { memoize } from '../../util/memoize.ts';
import { type Group, hasNoPrompt } from './by-prompt.ts';
import { type RoleEvidence, splitGroup } from './regroup.ts';
import { labelsItsRole, personaOf } from './titles.ts';

/** Each frame of a call's stack as its line, with the line that called it. */
const framesOf = memoize((call: Call) => {
  const stack = hasNoPrompt(call) ? [] : (call.exchange.stack ?? []);
  const lines = stack.map(({ file, line }) => `${file}:${line}`);
  return stack.map((site, depth) => ({ call, site, line: lines[depth] ?? '', caller: lines[depth + 1] }));
});

/** For each call, the innermost frame that is not in a helper such as `ask()`, which makes the calls of several roles. */
export function ownCallSites(groups: Group[]): Map<Call, CallSite> {
  const groupOf = new Map<Call, Group>();
  for (const group of groups) for (const call of group.calls) if (framesOf(call).length > 0) groupOf.set(call, group);
  const traced = [...groupOf.keys()];
  const helpers = new Set<string>();
  for (const [line, uses] of groupBy(traced.flatMap(framesOf), ({ line }) => line)) {
    const group = groupOf.get(uses[0].call);
    const hasManyPrompts = uses.some(({ call }) => groupOf.get(call) !== group);
    const hasManyCallers = uses.some(({ caller }) => caller !== uses[0].caller);
    const hasSystemPrompt = uses.some(({ call }) => call.request.system);
    const statesNoJob = group?.prompt.sentences.length === 0 || uses.length === traced.length;
    if (
      hasManyPrompts
        ? hasSystemPrompt || hasManyCallers || uses.length === traced.length
        : hasManyCallers && statesNoJob
    )
      helpers.add(line);
  }
  const sites = new Map<Call, CallSite>();
  for (const call of traced) {
    const own = framesOf(call).find(({ line }) => !helpers.has(line));
    if (own) sites.set(call, own.site);
  }
  return sites;
}

/** Calls from two functions are two roles, unless the prompt says who they are. With no system prompt, two lines are too. */
export function splitByCallSite(group: Group, sites: Map<Call, CallSite>, traffic: RoleEvidence): Group[] {
  if (group.agentName || personaOf(group.prompt.sentences)) return [group];
  const linesIn = new Map<string, number[]>();
  function labelOf(call: Call): string | undefined {
    const [site, turn] = [sites.get(call), traffic.turns.get(call)];
    const previous = turn?.previous;
    if (!site || turn?.isRetry) return undefined;
    const isSameFunction = site.function !== null && site.function === (previous && sites.get(previous.call))?.function;
    if (previous && (call.request.system || previous.tools.length > 0 || isSameFunction)) return undefined;
    const place = `${site.file} ${site.function}`;
    if (call.request.system) return place;
    // A line goes by its order in the function, which an edit elsewhere in the file does not change.
    const lines = unique([...(linesIn.get(place) ?? []), site.line]);
    linesIn.set(place, lines);
    return `${place} ${lines.indexOf(site.line)}`;
  }
  return splitGroup(group, labelOf, traffic);
}

/**
 * The name of the function that makes all of a group's calls, and no other group's. A prompt's own label is surer, since
 * a function may be named after its transport or its route.
 */
export function functionNames(groups: Group[], sites: Map<Call, CallSite>): Map<Group, string> {
  const uses = groups.flatMap((group) => {
    const names = unique(group.calls.flatMap((call) => sites.get(call)?.function ?? []));
    return names.map((name) => ({ group, name, isOnly: names.length === 1 }));
  });
  return new Map(
    [...groupBy(uses, ({ name }) => name)].flatMap(([name, [{ group, isOnly }, ...others]]) =>
      isOnly && others.length === 0 && !/^_?main$/.test(name) && !labelsItsRole(group.prompt.sentences)
        ? [[group, name]]
        : [],
    ),
  );
}
