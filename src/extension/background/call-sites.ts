// Finds the lines of a page's own source that made a call.
import type { TraceMap } from '@jridgewell/trace-mapping';
import { parseSourceMap, sourceMapAddress, userCallSites } from '../../capture/call-sites.ts';
import type { StackFrame } from '../../capture/events.ts';
import type { CallSite } from '../../model/recording.ts';
import { unique } from '../../util/json.ts';
import { hostOf, isLoopback, pathOf } from '../../util/urls.ts';

const SCRIPT = /\.([cm]?[jt]sx?|vue|svelte)$/;
const TIMEOUT_MS = 10_000;
const MAX_CACHED_MAPS = 30;

/** A development server shows a file from outside its folder by its whole path. */
const MACHINE_PATH = /^(@fs|home|Users|root|[a-zA-Z]:)\//;

function nameOf(address: string): string | null {
  if (!URL.canParse(address)) return null;
  const { protocol, pathname } = new URL(address);
  const name = pathname.replace(/^\/+(\([\w-]+\)\/|\[project\]\/)?/, '') || '/';
  return protocol === 'file:' || MACHINE_PATH.test(name) ? name.slice(name.lastIndexOf('/') + 1) : name;
}

/** The page names the address, so nothing is asked of any origin but its own. */
async function textAt(url: URL, origin: string): Promise<string> {
  if (url.origin !== origin && url.protocol !== 'data:') return '';
  const response = await fetch(url, {
    credentials: 'omit',
    redirect: 'error',
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  return response.ok ? response.text() : '';
}

async function fetchSourceMap(script: string, origin: string): Promise<TraceMap | null> {
  const address = sourceMapAddress(await textAt(new URL(script), origin));
  if (!address) return null;
  const url = new URL(address, script);
  return parseSourceMap(await textAt(url, origin), url.protocol === 'data:' ? script : url.href);
}

const cache = new Map<string, Promise<TraceMap | null>>();

/** A script is fetched once for each visit, since it may have been edited between two. */
function sourceMapAt(script: string, origin: string, visitId: string): Promise<TraceMap | null> {
  const key = `${visitId} ${script}`;
  const map = cache.get(key) ?? fetchSourceMap(script, origin).catch(() => null);
  if (cache.size >= MAX_CACHED_MAPS) cache.clear();
  cache.set(key, map);
  return map;
}

/** Source maps are fetched only from a server on this machine. Any other site's lines are those of its scripts as served. */
export async function pageCallSites(frames: StackFrame[], origin: string, visitId: string): Promise<CallSite[]> {
  const files = isLoopback(hostOf(origin)) ? unique(frames.map(({ file }) => file)) : [];
  const scripts = files.filter((file) => SCRIPT.test(pathOf(file)));
  const maps = await Promise.all(scripts.map((script) => sourceMapAt(script, origin, visitId)));
  return userCallSites(frames, { sourceMapOf: (file) => maps[scripts.indexOf(file)] ?? null, nameOf });
}
