// The Node hook loads this file too, so it imports nothing.

/** Tells a hook which variables the proxy set, and what they were before. */
export const PROXY_VARIABLE = 'CREW_RECORDER_PROXY';

/** By name: the proxy's value, and the user's own. */
type Replacements = Record<string, [ours: string, original: string | null]>;

const replacementsIn = (setting: string | undefined) =>
  Object.entries<Replacements[string]>(JSON.parse(setting || '{}'));

/** Gives a hooked process the user's own variables back, so that its calls do not come to the proxy as well. */
export function restoreVariables(env: NodeJS.ProcessEnv): void {
  for (const [name, [ours, original]] of replacementsIn(env[PROXY_VARIABLE])) {
    if (env[name] !== ours) continue;
    if (original === null) delete env[name];
    else env[name] = original;
  }
}

/** The variables to add for a child of a hooked process. One that the program set itself is left alone. */
export function variablesForChild(env: NodeJS.ProcessEnv, setting = env[PROXY_VARIABLE]): Record<string, string> {
  // A recorder that the program started has a proxy of its own.
  const nearest = env[PROXY_VARIABLE] || setting;
  if (!nearest) return {};
  const untouched = replacementsIn(nearest).filter(([name, [, original]]) => (env[name] ?? original) === original);
  return { ...Object.fromEntries(untouched.map(([name, [ours]]) => [name, ours])), [PROXY_VARIABLE]: nearest };
}

/** `variables`, with the one that lets a hook undo them. */
export function withOriginals(variables: Record<string, string>, env: NodeJS.ProcessEnv): Record<string, string> {
  const own = { ...env };
  restoreVariables(own);
  const replacements = Object.entries(variables).map(([name, ours]) => [name, [ours, own[name] ?? null]]);
  return { ...variables, [PROXY_VARIABLE]: JSON.stringify(Object.fromEntries(replacements)) };
}

/** `NO_PROXY` is emptied so that every request comes to us. We apply the user's list when we send a request on. */
export function proxyVariables(address: string, env: NodeJS.ProcessEnv): Record<string, string> {
  const names = ['http_proxy', 'HTTP_PROXY', 'https_proxy', 'HTTPS_PROXY', ...(env.grpc_proxy ? ['grpc_proxy'] : [])];
  return { ...Object.fromEntries(names.map((name) => [name, address])), no_proxy: '', NO_PROXY: '' };
}
