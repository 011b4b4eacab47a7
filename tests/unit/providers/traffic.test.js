import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { findingsOf, readRun, readRunFile } from '../../../src/index.ts';
import { tokensOf } from '../../../src/providers/calls.ts';
import { SHARED } from '../../support/files.js';
import { needs } from '../../support/tags.js';

const TRUTH = path.join(SHARED, 'traffic', 'truth.json');
const runOf = (...parts) => readRun(readRunFile(readFileSync(path.join(SHARED, ...parts)), parts.at(-1)).recording);
const rulesOf = (run) => findingsOf(run).map(({ rule }) => rule);

/** Where a provider's documentation overrules truth.json, or a finding is true of a call that answered 200. */
const EXCEPTIONS = {
  // An echo server's answer, which is no completion.
  'openai-chat-096.har': { rules: ['call-failed'] },
  // A tool that the provider ran failed. The response itself is `completed`.
  'openai-responses-159.har': { rules: [] },
};

describe('real traffic', needs(existsSync(TRUTH)), () => {
  test.each(['anthropic', 'gemini', 'mixed', 'ollama', 'openai-chat', 'openai-responses'])(
    '%s reads as its truth says',
    (group) => {
      const files = Object.entries(JSON.parse(readFileSync(TRUTH, 'utf8'))).filter(([file]) => file.startsWith(group));
      expect(files.length).toBeGreaterThan(0);
      for (const [file, { apis, calls, input, output, toolCalls, allSucceeded }] of files) {
        const run = runOf('traffic', file);
        const read = run.calls.filter(({ api }) => api);
        expect
          .soft(
            {
              apis: [...new Set(read.map(({ api }) => api))].sort(),
              calls: read.length,
              ...tokensOf(read),
              toolCalls: read.flatMap(({ reply }) => reply.toolCalls).length,
              rules: [...new Set(rulesOf(run))].filter((rule) =>
                ['call-failed', 'reply-empty', 'model-swapped'].includes(rule),
              ),
              endedEarly: read.some(({ reply }) => reply.endedEarly),
            },
            file,
          )
          .toEqual({
            apis: apis.toSorted(),
            calls,
            input,
            output,
            toolCalls,
            rules: allSucceeded ? [] : ['call-failed'],
            endedEarly: false,
            ...EXCEPTIONS[file],
          });
      }
    },
    60_000,
  );
});
