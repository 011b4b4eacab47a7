// Serves the viewer for `open FILE…` and `record --open`.
import { realpath, stat } from 'node:fs/promises';
import path from 'node:path';
import { errorCode, withFileName } from '../file-errors.ts';
import { forEachFile } from '../files.ts';
import { warn } from '../output.ts';
import type { LiveRun } from '../recording/live-run.ts';
import { Catalog } from './catalog.ts';
import { Forks } from './forks.ts';
import { CHECKS_FILE, methodsOf, PRICES_FILE } from './methods.ts';
import type { RunFile } from './run-file.ts';
import type { GivenPaths } from './served-files.ts';
import { type Server, startServer } from './server.ts';

export interface ViewerOptions extends GivenPaths {
  port?: number | undefined;
  /** Files that hold the checks and the prices, in place of those in the sidecar folder. */
  checks?: string | undefined;
  prices?: string | undefined;
  isRecording?: boolean;
  /** What a fork runs. It comes from the command line only. */
  command: string[];
  ignore?: RegExp[] | undefined;
}

export interface Viewer {
  url: string;
  /** Resolves once one run has been read, and is false where there is none. */
  hasRuns(): Promise<boolean>;
  followLive(run: LiveRun): void;
  endRecording(): void;
  close(): void;
}

/** A path that is not there is named, and left out. */
export async function resolvePaths(names: string[]): Promise<GivenPaths> {
  const given: GivenPaths = { files: [], folders: [] };
  await forEachFile(names, (name) =>
    withFileName(name, async () => {
      const stats = await stat(name);
      if (stats.isFile() && stats.size === 0) throw new Error('The file is empty.');
      given[stats.isDirectory() ? 'folders' : 'files'].push(await realpath(name));
    }),
  );
  return given;
}

/** What `--out` names. Its folder exists, but the file may not yet. */
export async function resolveOutput(out: string): Promise<GivenPaths> {
  const real = await realpath(out).catch(async () => path.join(await realpath(path.dirname(out)), path.basename(out)));
  const isFolder = (await stat(real).catch(() => null))?.isDirectory();
  return isFolder ? { files: [], folders: [real] } : { files: [real], folders: [] };
}

/** Prints each file's problem and warnings, once. */
function problemPrinter(): (file: RunFile) => void {
  const printed = new Set<string>();
  return ({ path: file, problem, warnings }) => {
    const name = path.relative('', file);
    const lines = problem ? [`Error: ${name}: ${problem.en}`] : warnings.map(({ en }) => `Warning: ${name}: ${en}`);
    for (const line of lines) if (!printed.has(line) && printed.add(line)) warn(line);
  };
}

export async function serveViewer({
  port = 0,
  checks,
  prices,
  isRecording = false,
  command,
  ignore,
  ...given
}: ViewerOptions): Promise<Viewer> {
  const settings = {
    [CHECKS_FILE.name]: checks && (await realpath(checks)),
    [PRICES_FILE.name]: prices && (await realpath(prices)),
  };
  let server: Server | undefined;
  const catalog = new Catalog({ ...given, settings, onChange: (id) => server?.announce(id), onRead: problemPrinter() });
  const forks = new Forks({ command, ignore }, () => isRecording);
  try {
    server = await startServer(
      methodsOf(
        catalog,
        () => isRecording,
        forks,
        (id) => server?.announce(id),
      ),
      port,
    );
  } catch (error) {
    catalog.close();
    throw errorCode(error) === 'EADDRINUSE' ? new Error(`Port ${port} is in use. Give --port another.`) : error;
  }
  const { url, announce, close } = server;
  return {
    url,
    hasRuns: async () => (await catalog.list(1)).length > 0,
    followLive: (run) => catalog.followLive(run),
    endRecording() {
      isRecording = false;
      announce(null);
    },
    close() {
      forks.stop();
      catalog.close();
      close();
    },
  };
}
