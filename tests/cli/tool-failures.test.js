// The frameworks here are stand-ins with the real ones' shapes. tests/fixtures/frameworks has runs of the real ones.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { loadRecording } from '../../src/cli/files.ts';
import { cli, scratch } from '../support/files.js';
import { serve } from '../support/server.js';
import { needs, SLOW } from '../support/tags.js';

const PYTHON = needs(spawnSync('python3', ['--version']).status === 0);

async function record(files, command) {
  const reply = { choices: [{ message: { role: 'assistant', content: 'Sorry' }, finish_reason: 'stop' }] };
  const provider = await serve({ '/chat/completions': () => JSON.stringify(reply) });
  onTestFinished(provider.close);
  const place = { cwd: scratch(files), env: { MODEL_URL: `${provider.url}/v1/chat/completions` } };
  const { code, out, err } = await cli(['record', '--out', 'run.jsonl', '--', ...command], place);
  expect(code, err).toBe(0);
  return { ...place, out, err };
}

const marksIn = async (cwd, file) =>
  (await loadRecording(path.join(cwd, file))).exchanges.map(({ failedResults }) => failedResults);

/** A request whose history has two results under one id. */
const requestWith = (failure) =>
  JSON.stringify({
    model: 'm',
    messages: [
      { role: 'user', content: 'Hi' },
      ...[
        ['stock', '3 tins'],
        ['invoice', failure],
      ].flatMap(([name, content]) => [
        { role: 'assistant', tool_calls: [{ id: 'call_0', type: 'function', function: { name, arguments: '{}' } }] },
        { role: 'tool', tool_call_id: 'call_0', content },
      ]),
    ],
  });

test.for([
  [6, 'onToolCallFinish', '(error) => ({ success: !error, error })', 'down'],
  [
    7,
    'onToolExecutionEnd',
    "(error) => ({ toolOutput: { type: error ? 'tool-error' : 'tool-result', error } })",
    'Error: down',
  ],
])(
  'a failure in the AI SDK %i is kept in every format, and in a strict replay',
  SLOW,
  async ([, listener, ending, sent]) => {
    const program = `
    const ending = ${ending};
    const tell = (toolName, error) => {
      for (const integration of globalThis.AI_SDK_TELEMETRY_INTEGRATIONS ?? [])
        integration.${listener}({ toolCall: { toolCallId: 'call_0', toolName }, ...ending(error) });
    };
    tell('stock');
    tell('invoice', new Error('down'));
    tell('other', new Error('never sent to a model'));
    await (await fetch(process.env.MODEL_URL, { method: 'POST', body: ${JSON.stringify(requestWith(sent))} })).text();`;
    const command = [process.execPath, 'main.mjs'];
    const { cwd, env, err } = await record({ 'main.mjs': program }, command);
    expect(err.match(/The tool .* failed/g)).toEqual(['The tool “invoice” failed']);
    expect(readFileSync(path.join(cwd, 'run.jsonl'), 'utf8')).not.toContain('never sent');
    await cli(['convert', 'run.jsonl', '--to', 'har', '--out', 'run.har'], { cwd });
    await cli(['convert', 'run.har', '--to', 'recording', '--out', 'run.json'], { cwd });
    const replay = await cli(['replay', 'run.jsonl', '--strict', '--out', 'again.jsonl', '--', ...command], {
      cwd,
      env,
    });
    expect(replay.code, replay.err).toBe(0);
    for (const file of ['run.jsonl', 'run.har', 'run.json', 'again.jsonl'])
      expect(await marksIn(cwd, file)).toEqual([[1]]);
  },
);

const AUTOGEN = 'autogen_core.models._types';
const LLAMAINDEX = 'llama_index.core.agent.workflow.workflow_events';

function recordPython(module, className, statement) {
  const files = {
    [`${module.replaceAll('.', '/')}.py`]: `class ${className}:\n  def __init__(self, **fields): vars(self).update(fields)`,
    'main.py': [
      'import os, urllib.request',
      'from types import SimpleNamespace',
      `from ${module} import ${className} as Result`,
      `for name, text, failed in [('stock', '3 tins', False), ('invoice', 'down', True)]: ${statement}`,
      `urllib.request.urlopen(os.environ['MODEL_URL'], ${JSON.stringify(requestWith('down'))}.encode()).read()`,
    ].join('\n'),
  };
  return record(files, ['python3', 'main.py']);
}

test.for([
  [AUTOGEN, 'FunctionExecutionResult', "Result(call_id='call_0', name=name, content=text, is_error=failed)"],
  [
    LLAMAINDEX,
    'ToolCallResult',
    "Result(tool_id='call_0', tool_name=name, tool_output=SimpleNamespace(content=text, is_error=failed))",
  ],
])('a failure in %s is marked', PYTHON, async (framework) => {
  const { cwd } = await recordPython(...framework);
  expect(await marksIn(cwd, 'run.jsonl')).toEqual([[1]]);
});

test.for([
  [AUTOGEN, 'Renamed', 'Result()'],
  [AUTOGEN, 'FunctionExecutionResult', "Result(call_id='call_0', name=name, content=[text], is_error=failed)"],
  [LLAMAINDEX, 'ToolCallResult', 'Result(original=1)'],
])('%s in another shape runs as it would, with no mark and no warning (%#)', PYTHON, async (framework) => {
  const { cwd, err } = await recordPython(...framework);
  expect(await marksIn(cwd, 'run.jsonl')).toEqual([undefined]);
  expect(err).not.toContain('Warning');
});
