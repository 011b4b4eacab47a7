// The stack at a call. Taking it is cheap. Naming its frames and following source maps is not, and so is put off.
import type { StackFrame } from '../events.ts';

/** The user's code stands beyond the frames of a client, an SDK and a framework. */
const DEPTH = 100;

const LIBRARY = /^node:|[\\/]node_modules[\\/]/;
const PLACE = /(?:\(|at (?:async )?)((?:file:\/\/|\/|[a-z]:[\\/]).*):(\d+):(\d+)\)?$/i;

function rawStack(): NodeJS.CallSite[] {
  const { prepareStackTrace, stackTraceLimit } = Error;
  const holder: { stack?: unknown } = {};
  // Reflect.set does not throw where the program has frozen Error.
  Reflect.set(Error, 'stackTraceLimit', DEPTH);
  Reflect.set(Error, 'prepareStackTrace', (_: Error, sites: NodeJS.CallSite[]) => sites);
  Error.captureStackTrace(holder);
  const { stack } = holder;
  Reflect.set(Error, 'prepareStackTrace', prepareStackTrace);
  Reflect.set(Error, 'stackTraceLimit', stackTraceLimit);
  return Array.isArray(stack) ? stack : [];
}

/** tsx, ts-node and test runners compile in memory, so only the program's own formatter of stacks has their maps. */
function formattedPlace(site: NodeJS.CallSite): RegExpExecArray | null {
  try {
    return PLACE.exec(String(Error.prepareStackTrace?.(new Error(), [site])).trimEnd());
  } catch {
    return null;
  }
}

const frames = new Map<string, StackFrame>();

function frameOf(site: NodeJS.CallSite, file: string): StackFrame {
  const [line, column] = [site.getLineNumber() ?? 0, site.getColumnNumber() ?? 0];
  const key = `${file}:${line}:${column}`;
  const known = frames.get(key);
  if (known) return known;
  const [, source = file, sourceLine = line, sourceColumn = column] = formattedPlace(site) ?? [];
  const isMapped = `${source}:${sourceLine}:${sourceColumn}` !== key;
  const frame = {
    file: source,
    line: Number(sourceLine),
    function: site.getFunctionName(),
    ...(!isMapped && { column }),
  };
  frames.set(key, frame);
  return frame;
}

/** Gives the function that reads the stack as it is now, without the frames of Node, of libraries and of this hook. */
export function captureStack(): () => StackFrame[] {
  const sites = rawStack();
  return () => {
    // The hook is one bundled file.
    const hookFile = sites[0]?.getFileName();
    return sites.flatMap((site) => {
      const file = site.getFileName();
      return file && file !== hookFile && !LIBRARY.test(file) ? frameOf(site, file) : [];
    });
  };
}
