// @module-tag slow
// Each client is run bare, recorded and replayed. `checkClient` says what is asserted.
import { expect, test } from 'vitest';
import { hasNodeClients, nodeProgram } from './support/node-program.js';
import { checkClient, setUp } from './support/table.js';

const KEY = 'sk-test-4f9d2c7b1a6e8d3f5c0b';
const withKey = (name, more = () => ({})) => ({
  env: (provider) => ({ [name]: KEY, ...more(provider) }),
  replayEnv: { [name]: undefined },
});
const OPENAI = `const { OpenAI, toFile } = load('openai');
  const client = new OpenAI({ baseURL: https + '/v1' });`;

const ROWS = {
  'OpenAI: chat and Responses, streamed and compressed': nodeProgram(
    `${OPENAI}
    console.log((await client.chat.completions.create(chat)).choices[0].message.content);
    await print(client.chat.completions.create({ ...chat, stream: true }), (chunk) => chunk.choices[0].delta.content);
    await print(client.responses.create({ model: 'gpt-4o', input: 'Hi', stream: true }), (event) => event.delta);
    console.log((await client.withOptions({ baseURL: http + '/gzip/v1' }).responses.create({ model: 'o3', input: 'Hi' })).output_text);`,
    withKey('OPENAI_API_KEY'),
  ),
  'OpenAI: a transcription, an image edit, a batch and background polling': nodeProgram(
    `${OPENAI}
    const file = (name) => toFile(Buffer.from([255, 0, 13, 10, 200]), name);
    console.log((await client.audio.transcriptions.create({ model: 'whisper-1', file: await file('a.wav') })).text);
    console.log((await client.images.edit({ model: 'gpt-image-1', prompt: 'Bluer', image: await file('a.png') })).data);
    const upload = await client.files.create({ purpose: 'batch', file: await file('a.jsonl') });
    const batch = await client.batches.create({ input_file_id: upload.id, endpoint: '/v1/responses', completion_window: '24h' });
    console.log(batch.status, (await client.batches.retrieve(batch.id)).status);
    const job = await client.responses.create({ model: 'o3', input: 'Think', background: true });
    console.log(job.status, (await client.responses.retrieve(job.id)).output_text);`,
    withKey('OPENAI_API_KEY'),
  ),
  "OpenAI: its own host, through a company's proxy": nodeProgram(
    `const { fetch, ProxyAgent } = load('undici');
    const fetchOptions = { dispatcher: new ProxyAgent(proxy) };
    const client = new (load('openai').OpenAI)({ baseURL: 'https://api.provider.test/v1', fetch, fetchOptions });
    await print(client.chat.completions.create({ ...chat, stream: true }), (chunk) => chunk.choices[0].delta.content);`,
    withKey('OPENAI_API_KEY'),
  ),
  'Azure, with a key': nodeProgram(
    `const client = new (load('openai').AzureOpenAI)({ apiVersion: '2024-10-21' });
    console.log((await client.chat.completions.create(chat)).choices[0].message.content);`,
    withKey('AZURE_OPENAI_API_KEY', ({ https }) => ({ AZURE_OPENAI_ENDPOINT: https })),
  ),
  'Azure, with Entra ID': nodeProgram(
    `const azureADTokenProvider = async () => 'token-' + 'of-entra-0123456789';
    const client = new (load('openai').AzureOpenAI)({ endpoint: https, apiVersion: '2024-10-21', azureADTokenProvider });
    console.log((await client.chat.completions.create(chat)).choices[0].message.content, process.env.OPENAI_API_KEY);`,
  ),
  'Anthropic: streamed, and a batch': nodeProgram(
    `const client = new (load('@anthropic-ai/sdk').Anthropic)();
    const params = { model: 'claude-test', max_tokens: 9, messages };
    console.log((await client.messages.create(params)).content[0].text, await client.messages.stream(params).finalText());
    const batch = await client.messages.batches.create({ requests: [{ custom_id: 'a', params }] });
    console.log((await client.messages.batches.retrieve(batch.id)).processing_status);`,
    withKey('ANTHROPIC_API_KEY', ({ https }) => ({ ANTHROPIC_BASE_URL: https })),
  ),
  Google: nodeProgram(
    `const { models } = new (load('@google/genai').GoogleGenAI)({ httpOptions: { baseUrl: https } });
    const request = { model: 'gemini-2.5-flash', contents: 'Hi' };
    console.log((await models.generateContent(request)).text);
    await print(models.generateContentStream(request), (chunk) => chunk.text);`,
    withKey('GEMINI_API_KEY'),
  ),
  'the AI SDK, and its Gateway': nodeProgram(
    `const { createGateway, generateText, streamText } = load('ai');
    const openai = load('@ai-sdk/openai').createOpenAI({ baseURL: https + '/v1', apiKey: 'in-the-code-0123456789' });
    for (const model of [openai('gpt-4o'), createGateway({ baseURL: https + '/v3/ai' })('openai/gpt-4o')]) {
      console.log((await generateText({ model, prompt: 'Hi' })).text);
      await print(streamText({ model, prompt: 'Hi' }).textStream, (text) => text);
    }`,
    { ...withKey('AI_GATEWAY_API_KEY'), prints: 'Hello from 測試\n'.repeat(4) },
  ),
  LangChain: nodeProgram(
    `const model = new (load('@langchain/openai').ChatOpenAI)({ model: 'gpt-4o', configuration: { baseURL: https + '/v1' } });
    console.log((await model.invoke('Hi')).content);
    await print(model.stream('Hi'), (chunk) => chunk.content);`,
    withKey('OPENAI_API_KEY'),
  ),
  'the AWS SDK, over HTTP/2': nodeProgram(
    `const { BedrockRuntimeClient, ConverseCommand, ConverseStreamCommand } = load('@aws-sdk/client-bedrock-runtime');
    const client = new BedrockRuntimeClient({ region: 'us-east-1', endpoint: https });
    const input = { modelId: 'amazon.nova-lite-v1:0', messages: [{ role: 'user', content: [{ text: 'Hi' }] }] };
    console.log((await client.send(new ConverseCommand(input))).output.message.content[0].text);
    await print((await client.send(new ConverseStreamCommand(input))).stream, (event) => event.contentBlockDelta?.delta.text);`,
    {
      env: { AWS_ACCESS_KEY_ID: 'AKIATESTTESTTESTTEST', AWS_SECRET_ACCESS_KEY: KEY },
      replayEnv: { AWS_ACCESS_KEY_ID: undefined, AWS_SECRET_ACCESS_KEY: undefined },
    },
  ),
  "axios: compressed, a form, a stream, and a company's proxy": nodeProgram(
    `const axios = load('axios');
    const say = ({ data }) => console.log(data.text ?? data.choices[0].message.content);
    say(await axios.post(https + '/gzip/v1/chat/completions', chat));
    say(await axios.postForm(https + '/v1/audio/transcriptions', { model: 'whisper-1', file: Buffer.from([255, 0]) }));
    await print((await axios.post(http + '/v1/messages', { ...chat, stream: true }, { responseType: 'stream' })).data, String);
    say(await axios.post('http://api.provider.test/v1/chat/completions', chat));
    const httpsAgent = new (load('https-proxy-agent').HttpsProxyAgent)(proxy);
    say(await axios.post('https://api.provider.test/v1/chat/completions', chat, { httpsAgent, proxy: false }));`,
    { env: ({ proxy }) => ({ HTTP_PROXY: proxy, NO_PROXY: '127.0.0.1,localhost' }) },
  ),
  'node-fetch, undici and fetch, with streamed bodies': nodeProgram(
    `const { Readable } = await import('node:stream');
    const body = () => Readable.from([post.body.slice(0, 9), post.body.slice(9)].map((text) => Buffer.from(text)));
    const [url, undici] = [https + '/v1/messages', load('undici')];
    console.log(await (await load('node-fetch').default(url, { ...post, body: body() })).text());
    console.log(await (await fetch(url, { ...post, body: body(), duplex: 'half' })).text());
    console.log(await (await undici.request(url, { ...post, body: body() })).body.text());
    const overHttp2 = new undici.Agent({ allowH2: true });
    console.log(await (await undici.request(url, { ...post, dispatcher: overHttp2 })).body.text());
    await overHttp2.close();
    undici.setGlobalDispatcher(new undici.ProxyAgent(proxy));
    console.log(await (await fetch('https://api.provider.test/v1/messages', post)).text());`,
  ),
  'ollama-js': nodeProgram(
    `const ollama = new (load('ollama').Ollama)({ host: http });
    await print(ollama.chat({ ...chat, stream: true }), (part) => part.message.content);`,
  ),
  "a tool's web service, with --also": nodeProgram(
    `const { setGlobalDispatcher, ProxyAgent } = load('undici');
    setGlobalDispatcher(new ProxyAgent(proxy));
    console.log(await (await fetch('https://www.tool.test/weather?city=Taipei')).text());
    console.log(await (await fetch('https://api.provider.test/v1/chat/completions', post)).text());`,
    { recordFlags: ['--also', 'www.tool.test'] },
  ),
};

test.skipIf(!hasNodeClients).each(Object.entries(ROWS))('%s', (_, row) => checkClient(row));

test.skipIf(!hasNodeClients)('ollama-js shows why a request was not answered', async () => {
  const program = await setUp(
    nodeProgram(`const ollama = new (load('ollama').Ollama)({ host: http });
      await ollama.chat(chat);
      if (process.env.AGAIN) await ollama.chat(chat).catch((error) => console.log(error.message));`),
  );
  await program.record();
  const replayed = await program.replay([], { AGAIN: '1' });
  expect(replayed).toMatchObject({ code: 1, requests: [], out: expect.stringMatching(/^Crew Recorder replay: /) });
});

test.skipIf(!hasNodeClients)('a WebSocket to a model is named when recording, and stopped in a replay', async () => {
  const program = await setUp(
    nodeProgram(`await fetch(http + '/v1/chat/completions', post);
      const [Ws, undici] = [load('ws'), load('undici')];
      const agent = new (load('https-proxy-agent').HttpsProxyAgent)(proxy);
      const local = http.replace('http', 'ws') + '/v1/responses';
      for (const open of [() => new Ws(local), () => new Ws('wss://api.provider.test/v1/realtime', { agent }), () => new undici.WebSocket(local)])
        console.log(await new Promise((resolve) => Object.assign(open(), { onmessage: ({ data }) => resolve(data), onerror: () => resolve('stopped') })));`),
  );
  const recorded = await program.record();
  expect(recorded.out).toBe('hello\n'.repeat(3));
  expect(recorded.err).toContain('Not recorded: a WebSocket to 127.0.0.1 (2 times), a WebSocket to api.provider.test.');
  const replayed = await program.replay();
  expect(replayed).toMatchObject({ code: 1, requests: [], proxied: [], out: 'stopped\n'.repeat(3) });
  expect(replayed.err).toContain('a WebSocket to api.provider.test');
});

test.skipIf(!hasNodeClients)("a time-out replays as each client's own, and the program falls back", async () => {
  const program = await setUp(
    nodeProgram(`const slow = http + '/slow/v1/chat/completions';
      const tried = (work) => work.catch((error) => console.log(error.constructor.name === 'APIConnectionTimeoutError' || error.name, error.code));
      await (await fetch(http + '/v1/embeddings', post)).text();
      await tried(fetch(slow, { ...post, signal: AbortSignal.timeout(400) }));
      const client = new (load('openai').OpenAI)({ baseURL: http + '/slow/v1', apiKey: 'none', timeout: 400, maxRetries: 0 });
      await tried(client.chat.completions.create({ ...chat, model: 'b' }));
      await tried(load('axios').post(slow, { ...chat, model: 'c' }, { timeout: 400 }));
      await tried(load('undici').request(slow, { ...post, body: JSON.stringify({ ...chat, model: 'd' }), headersTimeout: 400 }));
      console.log((await fetch(http + '/v1/chat/completions', post)).status);`),
  );
  const { out } = await program.record();
  expect(out).toBe(
    'TimeoutError 23\ntrue undefined\nAxiosError ECONNABORTED\nHeadersTimeoutError UND_ERR_HEADERS_TIMEOUT\n200\n',
  );
  expect(await program.replay(['--strict'])).toMatchObject({ code: 0, out, requests: [] });
});
