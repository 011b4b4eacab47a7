// @module-tag slow
import { describe, expect, test } from 'vitest';
import { hasPython, program } from './support/python.js';
import { checkClient } from './support/table.js';

const REMOTE = 'https://api.provider.test';
const OPENAI_API_KEY = 'sk-test-0123456789abcdefghij';

describe.skipIf(!hasPython)("Python's SDKs are recorded byte for byte, and replayed with nothing sent", () => {
  test('OpenAI and Azure: streams, an upload, a poll, and both async transports', async () => {
    const { calls } = await checkClient({
      command: program('openai_sdk'),
      env: ({ https, http }) => ({ OPENAI_API_KEY, OPENAI_BASE_URL: `${https}/v1`, AZURE_ADDRESS: http }),
      replayEnv: { OPENAI_API_KEY: undefined },
    });
    expect(new Set(calls.map(({ state }) => state))).toEqual(new Set(['done']));
  });

  test("Anthropic, with its address in the code, behind a shell script and a company's proxy", () =>
    checkClient({
      command: ['sh', 'run.sh', ...program('anthropic_sdk', REMOTE)],
      files: { 'run.sh': '"$@" | cat\n' },
      env: ({ proxy }) => ({ ANTHROPIC_API_KEY: 'sk-ant-test-0123456789', HTTPS_PROXY: proxy }),
    }));

  test('Google', () => checkClient({ command: ({ https }) => program('google_sdk', https) }));

  test('LiteLLM, with a gateway in OPENAI_API_BASE', { timeout: 600_000 }, () =>
    checkClient({
      command: program('litellm_sdk'),
      env: ({ http, proxy }) => ({ OPENAI_API_KEY, OPENAI_API_BASE: `${http}/v1`, HTTPS_PROXY: proxy }),
    }),
  );

  test('LangChain, which still asks for usage in a stream', async () => {
    const { calls } = await checkClient({
      command: program('langchain_sdk'),
      env: ({ proxy }) => ({ OPENAI_API_KEY, PROVIDER: `${REMOTE}/v1`, HTTPS_PROXY: proxy }),
    });
    expect(JSON.parse(calls[1].req).stream_options).toEqual({ include_usage: true });
  });

  test('LlamaIndex, with OPENAI_API_BASE', () =>
    checkClient({
      command: program('llama_index_sdk'),
      env: ({ proxy }) => ({ OPENAI_API_KEY, OPENAI_API_BASE: `${REMOTE}/v1`, HTTPS_PROXY: proxy }),
    }));

  test("boto3 on Bedrock, with its binary stream, through a company's proxy", () =>
    checkClient({
      command: program('boto3_sdk', REMOTE),
      env: ({ proxy }) => ({
        // Its User-Agent lists a set, in the order of its hashes.
        PYTHONHASHSEED: '0',
        AWS_ACCESS_KEY_ID: 'AKIATEST0123456789AB',
        AWS_SECRET_ACCESS_KEY: 'test-secret-0123456789abcdefghij',
        HTTPS_PROXY: proxy,
      }),
    }));
});
