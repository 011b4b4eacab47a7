import { describe, expect, test } from 'vitest';
import { compareRuns } from '../../../src/analysis/compare/index.ts';
import { traceText } from '../../../src/analysis/handoffs/index.ts';
import { inspect } from '../../../src/analysis/inspect.ts';
import { passagesOf } from '../../../src/analysis/overview/searchable-text.ts';
import { readRun } from '../../../src/apps/index.ts';
import { newExchange, newRecording } from '../../../src/model/recording.ts';
import { contentDigest } from '../../../src/model/recording-id.ts';
import { PieceTable } from '../../../src/model/request-pieces/table.ts';
import { findIn } from '../../../src/util/search.ts';
import { AGENT_APIS, agentExchanges, agentRecording, markOfStep } from '../../support/long-agent.js';

describe.each(AGENT_APIS)('an agent in %s', (api) => {
  const shared = agentRecording(api, 6);
  const whole = { ...shared, exchanges: [...agentExchanges(api, 6)] };

  test('has each repeated message and tool read once', () => {
    const [earlier, later] = readRun(shared).calls.slice(-2);
    expect(later.request.messages).toHaveLength(12);
    for (const [at, message] of earlier.request.messages.entries())
      if (message.role !== 'system') expect(later.request.messages[at]).toBe(message);
    expect(later.request.tools[19]).toBe(earlier.request.tools[19]);
  });

  test('reads the same from shared pieces as from whole requests', () => {
    const [a, b] = [readRun(shared), readRun(whole)];
    expect(a.threads).toHaveLength(1);
    expect(inspect(a)).toEqual(inspect(b));
    expect(compareRuns(a, b).sameRequests).toBe(true);
    expect(contentDigest(shared)).toBe(contentDigest(whole));
    expect(passagesOf(shared, a.calls)).toEqual(passagesOf(whole, b.calls));
    expect(findIn(passagesOf(shared, a.calls), markOfStep(3)).call).toBe(4);
  });

  test('differs from one whose prompt has another word', () => {
    const other = agentRecording(api, 6, { opening: 'You are a surveyer.' });
    expect(compareRuns(readRun(shared), readRun(other)).sameRequests).toBe(false);
    expect(contentDigest(other)).not.toBe(contentDigest(shared));
  });
});

test('equal messages in one request stay two messages', () => {
  const calls = ['a', 'b'].map((file) => ({ function: { name: 'save', arguments: { file } } }));
  const asked = { role: 'assistant', content: '', tool_calls: calls };
  const saved = { role: 'tool', content: 'Saved it.' };
  const opening = [{ role: 'user', content: 'Save both. '.repeat(300) }];
  const table = new PieceTable();
  const exchanges = [
    opening,
    [...opening, asked, saved, saved],
    [...opening, asked, saved, saved, asked, saved, saved],
  ].map((messages) =>
    newExchange({
      url: 'https://models.test/api/chat',
      status: 200,
      req: table.share(JSON.stringify({ model: 'm', messages })),
      res: JSON.stringify({ model: 'm', message: asked, done: true }),
    }),
  );
  const run = readRun(newRecording({ id: 'twice', exchanges }));
  expect(run.threads[0].turns[0].tools.map(({ result }) => result)).toEqual(['Saved it.', 'Saved it.']);
  expect(traceText(run, 'Saved it').map(({ call, resentIn }) => [call.index, resentIn.length])).toEqual([
    [1, 0],
    [1, 1],
    [2, 0],
    [2, 0],
  ]);
});
