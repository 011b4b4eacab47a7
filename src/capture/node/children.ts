// A child process or a worker that is given an environment of its own would not inherit the hooks or the proxy.
import childProcess from 'node:child_process';
import { syncBuiltinESMExports } from 'node:module';
import workerThreads from 'node:worker_threads';
import { type HookSettings, SETTINGS_VARIABLE } from '../hook/protocol.ts';
import { hookVariables, isNode } from '../hook/variables.ts';
import { PROXY_VARIABLE, variablesForChild } from '../proxy/variables.ts';
import { originVariables } from './incoming.ts';

type Environment = NodeJS.ProcessEnv;
type Completer = (env: Environment, command: unknown) => Environment;

const isOptions = (value: unknown): value is { env?: Environment } =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Every way to start a process without waiting for it ends here, with the variables as `NAME=value`. */
function patchSpawn(complete: Completer): void {
  const { prototype } = childProcess.ChildProcess;
  const spawn = new Proxy(Reflect.get(prototype, 'spawn'), {
    apply(original, self, [options]: [{ file?: string; envPairs?: string[] }]) {
      if (!options?.envPairs) return Reflect.apply(original, self, [options]);
      const given = Object.fromEntries(options.envPairs.map((pair) => pair.split(/(?<=.)=(.*)/s)));
      const envPairs = Object.entries(complete(given, options.file)).map((pair) => pair.join('='));
      return Reflect.apply(original, self, [Object.assign(options, { envPairs })]);
    },
  });
  Reflect.set(prototype, 'spawn', spawn);
}

function patchWaitingSpawns(complete: Completer): void {
  for (const name of ['spawnSync', 'execSync', 'execFileSync'] as const) {
    const patched = new Proxy(childProcess[name], {
      apply(original, self, args: unknown[]) {
        const found = args.findIndex((arg, position) => position > 0 && isOptions(arg));
        const at = found > 0 ? found : name !== 'execSync' && Array.isArray(args[1]) ? 2 : 1;
        const options = args[at] ?? {};
        if (isOptions(options))
          args[at] = { ...options, env: complete(options.env || process.env, name === 'execSync' ? 'sh' : args[0]) };
        return Reflect.apply(original, self, args);
      },
    });
    Reflect.set(childProcess, name, patched);
  }
}

function patchWorker(complete: Completer): void {
  workerThreads.Worker = new Proxy(workerThreads.Worker, {
    construct(Worker, [file, options, ...rest], newTarget) {
      const hasOwn = isOptions(options) && isOptions(options.env);
      const given = hasOwn ? { ...options, env: complete(options.env ?? {}, 'node') } : options;
      return Reflect.construct(Worker, [file, given, ...rest], newTarget);
    },
  });
}

export function injectIntoChildren(settings: HookSettings): void {
  const proxySetting = process.env[PROXY_VARIABLE];
  function complete(given: Environment, command: unknown): Environment {
    const env: Environment = {};
    // Node passes on inherited properties too.
    for (const name in given) env[name] = given[name];
    // A recorder that the program itself starts keeps its own settings.
    const own = env[SETTINGS_VARIABLE];
    const proxy = variablesForChild(env, proxySetting);
    return {
      ...env,
      ...(isNode(command) && proxy[PROXY_VARIABLE] ? { [PROXY_VARIABLE]: proxy[PROXY_VARIABLE] } : proxy),
      ...hookVariables(settings, env),
      ...originVariables(),
      ...(own && { [SETTINGS_VARIABLE]: own }),
    };
  }
  patchSpawn(complete);
  patchWaitingSpawns(complete);
  patchWorker(complete);
  syncBuiltinESMExports();
}
