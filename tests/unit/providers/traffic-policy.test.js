import { expect, test } from 'vitest';
import { parseHost } from '../../../src/cli/recording/host-option.ts';
import { isStored, mayPass, trafficPolicy } from '../../../src/providers/traffic-policy.ts';

const CHAT = '{"model":"m","messages":[{"role":"user","content":"Hi"}]}';

test.each([
  ['GET', 'https://api.openai.com/v1/anything/new', '', true],
  ['POST', 'https://eu.api.openai.com./v1/anything', '', true],
  ['POST', 'https://bedrock-runtime.us-east-1.amazonaws.com/guardrail/a/version/1/apply', '', true],
  ['POST', 'https://us-central1-aiplatform.googleapis.com/v1/projects/p/locations/l/batchPredictionJobs', '', true],
  ['POST', 'https://gateway.test/team/v1/audio/transcriptions', '--form', true],
  ['GET', 'http://localhost:4000/responses/resp_12', '', true],
  ['GET', 'http://localhost:4000/v1/messages/batches/msgbatch_1/results', '', true],
  ['POST', 'http://localhost:4000/v1beta/interactions', '{"agent":"a"}', true],
  ['POST', 'http://localhost:4000/v3/ai/language-model', '{"prompt":[]}', true],
  ['POST', 'http://localhost:4000/own/route', CHAT, true],
  ['POST', 'http://localhost:3000/api/chat', '{"messages":[{"role":"user"}]}', false],
  ['POST', 'https://sms.test/v1/messages', '{"to":"1","text":"Hi"}', false],
  ['POST', 'https://api.openai.com/v1/traces/ingest', CHAT, false],
  ['GET', 'https://api.openai.com.other.test/page?next=/chat/completions', '', false],
  ['POST', 'not an address', CHAT, false],
])('%s %s with %j is stored: %s', (method, url, body, expected) =>
  expect(isStored(trafficPolicy(), method, url, body)).toBe(expected),
);

test.each([
  ['Tool.test', 'https://tool.test:8443/a', true],
  ['https://tool.test/a/path', 'http://tool.test/', true],
  ['tool.test', 'https://www.tool.test/', false],
  ['tool.test:443', 'https://tool.test/', true],
  ['tool.test:80', 'https://tool.test/', false],
  ['*.tool.test', 'tcp://db.tool.test:5432', true],
  ['*.tool.test', 'https://mytool.test/', false],
  ['[2001:db8::1]:81', 'http://[2001:db8::1]:81/', true],
])('the host %s covers %s: %s', (given, url, expected) => {
  const hosts = [parseHost(given)];
  expect(isStored(trafficPolicy({ also: hosts }), 'GET', url)).toBe(expected);
  expect(mayPass(trafficPolicy({ allow: hosts }), url)).toBe(expected);
});

test.each(['', 'a.test,b.test', '*', 'a b'])('%j is no host', (given) =>
  expect(() => parseHost(given)).toThrow('one host'),
);

test('a replay lets only loopback pass, unless it is live', () => {
  const loopback = [
    'http://localhost',
    'http://app.localhost',
    'http://127.8.0.1',
    'tcp://[::1]:5432',
    'http://0.0.0.0',
  ];
  const others = ['http://localhost.tool.test', 'http://127.0.0.1.tool.test', 'http://192.0.2.1'];
  const passing = (policy) => [...loopback, ...others].filter((url) => mayPass(policy, url));
  expect(passing(trafficPolicy())).toEqual(loopback);
  expect(passing(trafficPolicy({ live: true }))).toEqual([...loopback, ...others]);
});
