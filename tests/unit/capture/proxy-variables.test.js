import { expect, test } from 'vitest';
import { parentProxies } from '../../../src/capture/proxy/parent-proxy.ts';
import { restoreVariables, variablesForChild, withOriginals } from '../../../src/capture/proxy/variables.ts';

test.each([
  ['*', 'https://a.test', true],
  ['b.test, A.test', 'https://a.test', true],
  ['a.test', 'https://api.a.test', true],
  ['.a.test', 'https://api.a.test', true],
  ['*.a.test', 'https://api.a.test', true],
  ['a.test', 'https://nota.test', false],
  ['a.test:443', 'https://a.test', true],
  ['a.test:8443', 'https://a.test', false],
  ['192.0.2.0/24', 'https://192.0.2.7', true],
  ['192.0.2.0/24', 'https://192.0.3.7', false],
  ['192.0.2.0/24', 'https://a.test', false],
  ['2.7', 'https://192.0.2.7', false],
  ['::1', 'https://[::1]:8080', true],
  ['[::1]:8080', 'https://[::1]:8080', true],
  ['', 'https://a.test', false],
])('NO_PROXY=%s exempts %s: %s', (NO_PROXY, url, isExempt) => {
  const parent = parentProxies({ HTTPS_PROXY: 'company.test:3128', NO_PROXY })(new URL(url));
  expect(parent?.href).toBe(isExempt ? undefined : 'http://company.test:3128/');
});

test('each scheme has its own variable, and lower case comes first', () => {
  const parentFor = parentProxies({ https_proxy: 'a.test', HTTPS_PROXY: 'b.test', ALL_PROXY: 'socks5://c.test' });
  expect(['https://x.test', 'http://x.test'].map((url) => parentFor(new URL(url)).host)).toEqual(['a.test', 'c.test']);
});

test('a bad proxy address is named, and not quoted', () => {
  expect(() => parentProxies({ HTTPS_PROXY: 'ftp://me:secret@a.test' })).toThrow(/^HTTPS_PROXY is not an http[^@]*$/);
});

test('a hooked process has the user’s variables, and its child the proxy’s', () => {
  const [user, ours] = [{ HTTPS_PROXY: 'company' }, { HTTPS_PROXY: 'ours', HTTP_PROXY: 'ours', NO_PROXY: '' }];
  const given = withOriginals(ours, user);
  const env = { ...given };
  restoreVariables(env);
  expect(env).toEqual({ ...user, CREW_RECORDER_PROXY: given.CREW_RECORDER_PROXY });
  expect(variablesForChild(env)).toEqual(given);
  expect(variablesForChild({}, given.CREW_RECORDER_PROXY)).toEqual(given);
  expect(variablesForChild({ ...env, HTTP_PROXY: 'its own' })).not.toHaveProperty('HTTP_PROXY');
});

test('under two proxies, a hooked process still has the user’s variables', () => {
  const env = withOriginals(
    { HTTPS_PROXY: 'inner' },
    withOriginals({ HTTPS_PROXY: 'outer' }, { HTTPS_PROXY: 'company' }),
  );
  restoreVariables(env);
  expect(env.HTTPS_PROXY).toBe('company');
});
