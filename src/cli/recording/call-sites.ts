// Finds the user's own lines in a hook's stack, and names their files with no home folder.
import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { type Project, parseSourceMap, sourceMapAddress, userCallSites } from '../../capture/call-sites.ts';
import type { StackFrame } from '../../capture/events.ts';
import type { CallSite } from '../../model/recording.ts';

const PROJECT_FILES = ['package.json', 'pyproject.toml', '.git'];

const isWithin = (folder: string, file: string) => {
  const relative = path.relative(folder, file);
  return relative.split(path.sep)[0] !== '..' && !path.isAbsolute(relative);
};

/** A path relative to such a folder would reveal the user's name, or the machine's layout. */
const isAboveProjects = (folder: string, home: string) =>
  folder === path.dirname(folder) || isWithin(folder, path.dirname(home));

function* foldersAbove(file: string, home: string): Generator<string> {
  for (let folder = path.dirname(file); !isAboveProjects(folder, home); folder = path.dirname(folder)) yield folder;
}

/** A path is relative to the working folder. For a file far from there, it is relative to the file's own project. */
function relativeName(file: string, cwd: string, home: string): string {
  const folders = [...foldersAbove(file, home)];
  const isProject = (folder: string) => PROJECT_FILES.some((name) => existsSync(path.join(folder, name)));
  const from = folders.some((folder) => isWithin(folder, cwd)) ? cwd : (folders.find(isProject) ?? path.dirname(file));
  return path.relative(from, file).replaceAll(path.sep, '/');
}

function pathOf(file: string, cwd: string): string | null {
  if (path.isAbsolute(file)) return file;
  if (file.startsWith('file:')) return fileURLToPath(file);
  // A bundler gives a source an address of its own, which ends with the path from the project's folder.
  const bundled = /^[\w-]+:\/\/[^/]*\/(?:\([\w-]+\)\/|\[project\]\/)?(.+)/.exec(file)?.[1];
  return bundled && existsSync(path.resolve(cwd, bundled)) ? path.resolve(cwd, bundled) : null;
}

function readSourceMap(script: string) {
  const address = sourceMapAddress(readFileSync(script, 'utf8'));
  if (!address) return null;
  const url = new URL(address, pathToFileURL(script));
  return url.protocol === 'data:'
    ? parseSourceMap(Buffer.from(address.slice(address.indexOf(',')), 'base64').toString(), pathToFileURL(script).href)
    : parseSourceMap(readFileSync(url, 'utf8'), url.href);
}

/** If a file is missing or damaged, the call is still recorded, but without its line. */
function cachedByFile<Value>(read: (file: string) => Value | null, cwd: string): (file: string) => Value | null {
  const cache = new Map<string, Value | null>();
  return (file) => {
    if (!cache.has(file)) {
      cache.set(file, null);
      try {
        const own = pathOf(file, cwd);
        if (own) cache.set(file, read(own));
      } catch {}
    }
    return cache.get(file) ?? null;
  };
}

export const projectIn = (cwd: string, home: string): Project => ({
  sourceMapOf: cachedByFile(readSourceMap, cwd),
  nameOf: cachedByFile((file) => relativeName(file, cwd, home), cwd),
});

let project: Project | undefined;

export function callSitesOf(frames: StackFrame[]): CallSite[] {
  project ??= projectIn(process.cwd(), homedir());
  return userCallSites(frames, project);
}
