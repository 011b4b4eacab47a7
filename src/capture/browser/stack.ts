// Captures the stack frames of a page's own scripts when it makes a call.
import type { StackFrame } from '../events.ts';

const { Error: NativeError } = globalThis;

/** The page's frames come after those of an SDK, and Chromium keeps only ten frames by default. */
const DEPTH = 100;

/** Chromium writes `at async name (url:1:2)` or `at url:1:2`, and Firefox `async*name@url:1:2`. */
const FRAME = /^\s*(?:at (?:async )?(?:(.*?) \()?|(?:[^@*]*\*)?([^@]*)@)(https?:\/\/\S+):(\d+):(\d+)\)?$/;

/** A script from another origin is taken to be a library. */
export function framesIn(stack: string, origin: string): StackFrame[] {
  return stack.split('\n').flatMap((text) => {
    const [, inChromium, inFirefox, file = '', line, column] = FRAME.exec(text) ?? [];
    if (!file.startsWith(`${origin}/`) || file.includes('/node_modules/')) return [];
    // Each browser qualifies a name in its own way, and has its own mark for a function that has none.
    const name = /[\p{L}\d_$]+$/u.exec((inChromium ?? inFirefox ?? '').replace(/ \[as .*/, ''))?.[0] ?? null;
    return { file, line: Number(line), column: Number(column), function: name };
  });
}

export function pageStack(): StackFrame[] {
  const limit: unknown = Reflect.get(NativeError, 'stackTraceLimit');
  if (limit !== undefined) Reflect.set(NativeError, 'stackTraceLimit', DEPTH);
  const error = new NativeError();
  if (limit !== undefined) Reflect.set(NativeError, 'stackTraceLimit', limit);
  return framesIn(String(error.stack), globalThis.origin);
}
