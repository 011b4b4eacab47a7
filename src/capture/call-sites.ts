// Turns the frames that a hook or a page reported into lines of the user's own source.
import { FlattenMap, isIgnored, originalPositionFor, type TraceMap } from '@jridgewell/trace-mapping';
import { type CallSite, MAX_STACK_FRAMES } from '../model/recording.ts';
import type { StackFrame } from './events.ts';

/** A frame further along its line than this is in a minified bundle, where a library cannot be told from the app. */
const MINIFIED_COLUMN = 400;

const LIBRARY = /(^|[\\/])node_modules[\\/]/;

/** The address of a script's source map as the script gives it, which may be a `data:` address. */
export const sourceMapAddress = (script: string): string | undefined =>
  /^\/\/[#@] sourceMappingURL=(\S+)/.exec(script.slice(script.lastIndexOf('sourceMappingURL=') - 4))?.[1];

/** `url` is what the map's sources are relative to. */
export const parseSourceMap = (text: string, url: string): TraceMap => new FlattenMap(text, url);

export interface Project {
  /** Null for a script that has none. */
  sourceMapOf(file: string): TraceMap | null;
  /** The file's name as it is stored. Null for one that is no part of the project. */
  nameOf(file: string): string | null;
}

function inSource(frame: StackFrame, project: Project): StackFrame | null {
  if (frame.column === undefined) return frame;
  const map = project.sourceMapOf(frame.file);
  if (!map) return frame.column > MINIFIED_COLUMN ? null : frame;
  const { source, line } = originalPositionFor(map, { line: frame.line, column: Math.max(0, frame.column - 1) });
  if (source === null || isIgnored(map, source)) return null;
  // A minifier has renamed the function, and a map does not say what it was called.
  return { file: source, line, function: frame.column > MINIFIED_COLUMN ? null : frame.function };
}

/** Innermost first. It is empty where no frame is the user's own. */
export function userCallSites(frames: StackFrame[], project: Project): CallSite[] {
  const sites: CallSite[] = [];
  for (const frame of frames) {
    const source = frame.line > 0 ? inSource(frame, project) : null;
    const file = source && !LIBRARY.test(source.file) && project.nameOf(source.file);
    if (file && sites.push({ file, line: source.line, function: source.function || null }) === MAX_STACK_FRAMES) break;
  }
  return sites;
}
