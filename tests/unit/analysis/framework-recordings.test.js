import { existsSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { nestedAgentsOf, retrievalsOf } from '../../../src/analysis/handoffs/index.ts';
import { firstWordsOf } from '../../../src/analysis/overview/titles.ts';
import { inspect } from '../../../src/index.ts';
import { roleOfCall } from '../../../src/model/run.ts';
import { SHARED } from '../../support/files.js';
import { ratesOf, runOfFile, scoreRun, truthIn } from '../../support/role-scores.js';

const RECORDINGS = path.join(import.meta.dirname, '../../fixtures/frameworks');
const CREWS = path.join(SHARED, 'crews');
const INPUTS = path.join(SHARED, 'inputs');
const NOTHING = { roles: [], names: [], missed: [], false: [] };

test.each(Object.entries(truthIn(RECORDINGS)))('%s is read as it was scripted', (file, truth) => {
  const run = runOfFile(path.join(RECORDINGS, file));
  expect(scoreRun(run, truth).wrong).toEqual(NOTHING);

  const agentOf = ({ index }) => Object.keys(truth.agents).find((name) => truth.agents[name].includes(index));
  const nested = nestedAgentsOf(run).map(({ caller, calls }) => [agentOf(calls[0]), agentOf(caller)]);
  expect(Object.fromEntries(nested)).toEqual(truth.nested ?? {});

  const retrievals = retrievalsOf(run).map(({ query, passages, queryCall, to }) => ({
    query,
    passages,
    queryCall: queryCall?.index,
    call: to.index,
  }));
  expect(retrievals).toEqual(truth.retrieval ? [truth.retrieval] : []);
  for (const index of truth.embeddings ?? []) expect(roleOfCall(run, run.calls[index]).name.en).toBe('Embeddings');
});

test.each(['langgraph-py-nodes.jsonl', 'ai-sdk-chain.jsonl'])('the functions of %s name its roles', (file) => {
  const { roles } = runOfFile(path.join(RECORDINGS, file));
  expect(roles.map(({ name }) => name.en)).toEqual(Object.keys(truthIn(RECORDINGS)[file].agents));
});

test('a run with a retrieval is titled by its query, not by a document', () => {
  const file = 'llamaindex-retrieval.jsonl';
  expect(firstWordsOf(runOfFile(path.join(RECORDINGS, file)).recording)).toBe(
    truthIn(RECORDINGS)[file].retrieval.query,
  );
});

// The hand-offs of these public runs are model-labelled. The manual gives the rates that this prints.
test.skipIf(!existsSync(CREWS))('real crews are read at the stated rates', { timeout: 60_000 }, () => {
  const scores = Object.entries(truthIn(CREWS)).map(([file, truth]) =>
    scoreRun(runOfFile(path.join(CREWS, file)), truth),
  );
  const rates = ratesOf(scores);
  console.log(rates);
  const share = ([count, of]) => count / of;
  expect(share(rates.runsWithRightRoles)).toBeGreaterThanOrEqual(0.97);
  expect(share(rates.handoffsFound)).toBeGreaterThanOrEqual(0.95);
  expect(share(rates.handoffsFalse)).toBeLessThan(0.02);
  expect(share(rates.namesShown)).toBeGreaterThanOrEqual(0.9);
});

describe.skipIf(!existsSync(INPUTS))('a pipeline that was once misread', () => {
  test.each([
    ['transfer-no-payload.har', ['0 transfer 1'], 1],
    ['observation-in-assistant.har', ['0 text 1', '1 text 2'], 2],
    ['marked-sections.har', ['0 text 1'], 1],
    ['three-headings.json', ['0 text 1', '0 text 2', '0 text 3'], 3],
    ['same-title.json', [], 2],
    ['same-sign-off.json', [], 1],
    ['ends-with-verdict.json', ['0 text 1'], 0],
    ['ends-with-score.json', ['0 text 1'], 1],
  ])('%s', (file, expected, expectedOutput) => {
    const { handoffs, output } = inspect(runOfFile(path.join(INPUTS, file)));
    expect([handoffs.map(({ from, kind, to }) => `${from} ${kind} ${to}`), output]).toEqual([expected, expectedOutput]);
  });
});
