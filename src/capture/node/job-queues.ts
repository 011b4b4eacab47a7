// A queue of callbacks starts each job from the one that ended before it, so the job would pass for that request's work.
import Module, { createRequire } from 'node:module';
import path from 'node:path';
import { wrapMethod } from './patch.ts';

type Job = (...args: unknown[]) => unknown;

/** The method that takes a job, for each package that loses Node's async context. */
const JOB_METHODS = new Map([
  ['p-queue', 'add'],
  ['bottleneck', 'schedule'],
]);

const PACKAGE_OF_FILE = /.*node_modules[\\/]([^\\/]+)/;

/** Has `bind` see each job as it is added, in every copy of these packages. */
export function followJobQueues(bind: (job: Job) => Job): void {
  wrapMethod(Module.prototype, 'load', (module, args, load) => {
    const loaded = load(...args);
    const method = JOB_METHODS.get(PACKAGE_OF_FILE.exec(module.filename)?.[1] ?? '');
    if (!method) return loaded;
    const prototype = (module.exports?.default ?? module.exports)?.prototype;
    if (typeof prototype?.[method] === 'function')
      wrapMethod(prototype, method, (_, given, add) => {
        const at = given.findIndex((value) => typeof value === 'function');
        return add(...(at < 0 ? given : given.with(at, bind(given[at] as Job))));
      });
    return loaded;
  });
}

/** An ES module passes through `load` only when it is required, which gives the copy that the program imported. */
export function reachImportedQueues(): void {
  const require = createRequire(path.resolve(process.argv[1] ?? 'main.js'));
  for (const name of JOB_METHODS.keys()) {
    try {
      require(name);
    } catch {
      // The program does not use it.
    }
  }
}
