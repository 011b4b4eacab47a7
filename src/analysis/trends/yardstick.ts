// Holds all runs of a pipeline to the same test for each rule, so that no edit of a prompt can switch a rule off.
import { parseJson, unique } from '../../util/json.ts';
import { schemaProblems } from '../../util/json-schema/validate.ts';
import { replyNotJson } from '../rules/reply-not-json.ts';
import type { Result, RoleHistory, TrendRun } from './members.ts';
import type { Setup } from './run-sample.ts';

const faultIn = ({ sample }: TrendRun, rule: string) => sample.faults.find((fault) => fault.rule === rule);

const rolesAtFault = (run: TrendRun, rule: string): [RoleHistory, Setup][] =>
  [...run.setups].filter(([, { key }]) => faultIn(run, rule)?.roles.includes(key));

const hadChance = (setup: Setup | undefined, rule: string) => setup?.wasAnswered && !setup.idleRules.includes(rule);

/**
 * All runs are judged by the test under which the rule first fired. A run whose prompts set a different test is not
 * checked.
 */
function recordedTest(runs: TrendRun[], rule: string): (run: TrendRun) => Result {
  const test = runs.find((run) => faultIn(run, rule))?.sample.tests[rule];
  const roles = unique(runs.flatMap((run) => rolesAtFault(run, rule).map(([track]) => track)));
  return (run) => {
    if (run.sample.tests[rule] !== test) return null;
    if (faultIn(run, rule)) return true;
    return roles.length === 0 || roles.some((track) => hadChance(run.setups.get(track), rule)) ? false : null;
  };
}

/** A role that once failed to give JSON is held to that demand in every run, whatever its prompt says there. */
function jsonTest(runs: TrendRun[]): (run: TrendRun) => Result {
  const rule = replyNotJson.id;
  const demands = new Map<RoleHistory, string | null>();
  for (const [track, { jsonAsked }] of runs.flatMap((run) => rolesAtFault(run, rule)))
    demands.set(track, demands.get(track) ?? jsonAsked);

  function resultOf(run: TrendRun, track: RoleHistory, demand: string | null): Result {
    const setup = run.setups.get(track);
    if (!setup || !hadChance(setup, rule)) return null;
    if (setup.jsonAsked === demand) {
      const failed = rolesAtFault(run, rule).some(([atFault]) => atFault === track);
      // If the runs did not all ask for the same JSON, a run without the fault may not have asked for JSON at all.
      return failed || (demand === null && !setup.asksJson ? null : false);
    }
    if (demand === null || !setup.answers?.length) return null;
    const schema = parseJson(demand);
    return setup.answers.some((values) => values.every((value) => schemaProblems(schema, value).length > 0));
  }

  return (run) => {
    if (run.sample.tests[rule] === null) return null;
    const results = [...demands].map(([track, demand]) => resultOf(run, track, demand));
    return results.includes(true) || (results.includes(false) ? false : null);
  };
}

/** Gives each run its result for each rule that fired in any of them. */
export function withResults(runs: TrendRun[]): TrendRun[] {
  const rules = unique(runs.flatMap(({ sample }) => sample.faults.map(({ rule }) => rule)));
  const tests = rules.map((rule) => ({
    rule,
    test: rule === replyNotJson.id ? jsonTest(runs) : recordedTest(runs, rule),
  }));
  return runs.map((run) => ({ ...run, results: new Map(tests.map(({ rule, test }) => [rule, test(run)])) }));
}
