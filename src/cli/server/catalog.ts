// The runs that the server shows: those in its files, and those that this process is recording.

import { randomUUID } from 'node:crypto';
import { realpathSync } from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { headerLine } from '../../formats/journal/write.ts';
import { toFileCall } from '../../formats/recording/write.ts';
import type { FileProblem, RunUpdate } from '../../formats/viewer-api.ts';
import type { RunRow, RunSummary } from '../../model/run-row.ts';
import { asString } from '../../util/json.ts';
import type { LiveRun } from '../recording/live-run.ts';
import { runEditsFile, Sidecar } from '../sidecar.ts';
import type { RunFile, RunOutline } from './run-file.ts';
import { type GivenPaths, ServedFiles } from './served-files.ts';

export interface CatalogOptions extends GivenPaths {
  /** Files that stand in for those of the sidecar folder, by the name of the file that each replaces. */
  settings?: Record<string, string | undefined>;
  /** Null stands for the list, the settings or a bench. */
  onChange(runId: string | null): void;
  /** Called when a file has been read, so that its problem or its warnings can be printed. */
  onRead(file: RunFile): void;
}

export interface ServedRun {
  /** The viewer's id for it. The outline has the id that is in the file, which differs for a copy. */
  id: string;
  outline: RunOutline;
  folder: string;
  sidecar: Sidecar;
  file: RunFile | undefined;
  live: LiveRun | undefined;
}

const SCAN_MS = 2000;
/** A run counts as live until it has gone this long without a call. */
const PAUSE_MS = 4000;
/** The rest of a large folder is read after its newest runs and a pause, in which the browser starts and lists those. */
const FIRST_RUNS = 12;
const BACKLOG_DELAY_MS = 1500;

export class Catalog {
  /** By the folder of runs that each is in. The first holds what belongs to no run. */
  readonly sidecars = new Map<string, Sidecar>();
  readonly files: ServedFiles;
  readonly #options: CatalogOptions;
  readonly #firstFolder: string;
  /** Each with the number of open calls that it was last seen to have. */
  readonly #live = new Map<LiveRun, number>();
  readonly #summaries = new Map<string, RunSummary>();
  readonly #revisions = new Map<string, number>();
  /** When each run last grew, until it has paused. */
  readonly #grewAt = new Map<string, number>();
  readonly #fingerprints = new Map<Sidecar, Map<string, string>>();
  readonly #scanner: NodeJS.Timeout;
  #lastRevision = 0;

  constructor(options: CatalogOptions) {
    this.#options = options;
    const folders = [...options.folders, ...options.files.map((file) => path.dirname(file))];
    this.#firstFolder = folders[0] ?? '';
    for (const folder of folders) this.#sidecarOf(folder);
    this.files = new ServedFiles(options, (file, ids) => {
      options.onRead(file);
      // The first reading of a large folder is announced once, at its end.
      const isNew = ids.length === 1 && this.files.hasUnread && !this.#revisions.has(ids[0] ?? '');
      for (const id of ids) {
        if (this.#revisions.has(id)) this.#grewAt.set(id, Date.now());
        this.#revisions.set(id, ++this.#lastRevision);
      }
      for (const id of isNew ? [] : ids) options.onChange(id);
      // A file that appears, goes or breaks may change the list of problems too.
      if (ids.length < 2 && !this.files.hasUnread) options.onChange(null);
    });
    void this.#scan();
    this.#scanner = setInterval(() => this.files.hasUnread || this.#scan(), SCAN_MS);
  }

  get mainSidecar(): Sidecar {
    return this.#sidecarOf(this.#firstFolder);
  }

  get problems(): FileProblem[] {
    const ofRuns = this.files.all.flatMap(({ path: file, problem }) => (problem ? { file, cause: problem } : []));
    const ofSidecars = [...this.sidecars.values()].flatMap(({ problems }) =>
      [...problems].map(([file, cause]) => ({ file, cause })),
    );
    return [...ofRuns, ...ofSidecars];
  }

  /** Newest first. While a large folder is first read, it has the runs whose files changed last. */
  async list(limit = Number.POSITIVE_INFINITY): Promise<RunRow[]> {
    await this.files.readAtLeast(limit);
    const liveIds = [...this.#live.keys()].map(({ header }) => asString(header.id));
    const ids = new Set([...liveIds, ...this.files.readable.map((file) => this.files.idOf(file))]);
    const runs = [...ids].flatMap((id) => this.#get(id) ?? []);
    runs.sort((a, b) => b.outline.at - a.outline.at || a.id.localeCompare(b.id));
    return runs.slice(0, limit).map((run) => this.rowOf(run));
  }

  async find(id: string): Promise<ServedRun | undefined> {
    // Its file may be one that is not read yet, or have been renamed a moment ago.
    if (!this.#get(id) && !this.files.hasUnread) void this.#scan();
    await this.files.readUntil(() => this.#get(id) !== undefined);
    return this.#get(id);
  }

  rowOf({ id, outline, sidecar, live }: ServedRun): RunRow {
    const { name = outline.name } = sidecar.read(runEditsFile(outline.id));
    const revision = this.#revisions.get(id) ?? 0;
    const open = live?.openCallTimes.length ?? 0;
    const summary = this.#summaries.get(id);
    return {
      id,
      name,
      topic: outline.topic,
      at: outline.at,
      calls: outline.calls + open,
      revision,
      changedAt: 0,
      ...(summary && { summary }),
      ...((open > 0 || this.#grewAt.has(id)) && { isLive: true }),
    };
  }

  /** What a viewer lacks of a run, which has read this `version` of its journal up to `offset`. */
  async load(id: string, version: string, offset: number): Promise<[RunUpdate, Uint8Array] | undefined> {
    const { live, file } = (await this.find(id)) ?? {};
    // The open calls are taken first, so that one which ends meanwhile is sent twice rather than not at all.
    const openCalls = (live?.maskedOpenCalls() ?? []).map(({ exchange, order }) => ({
      call: toFileCall(exchange),
      order,
    }));
    const current = (live && this.#fileOf(live)) ?? file;
    if (current) await this.files.refresh(current);
    const run = await this.find(id);
    if (!run) return undefined;
    const { bytes, ...position } = run.file
      ? await run.file.journalSince(version, offset)
      : { version: randomUUID(), offset: 0, bytes: Buffer.from(headerLine(run.live?.header ?? {})) };
    return [{ ...position, openCalls, edits: run.sidecar.editsOf(run.outline.id) }, bytes];
  }

  cacheSummary(id: string, summary: RunSummary): void {
    this.#summaries.set(id, summary);
    this.#options.onChange(null);
  }

  /** Call it at every change of a run that this process is recording. */
  followLive(run: LiveRun): void {
    const [id, open] = [asString(run.header.id), run.openCallTimes.length];
    const before = this.#live.get(run);
    this.#live.set(run, open);
    // A chunk of a reply leaves the run's summary as it is.
    if (open === before) {
      this.#options.onChange(id);
      return;
    }
    this.#grewAt.set(id, Date.now());
    this.#revise(id);
    const file = this.#fileOf(run);
    if (file) void this.files.refresh(file).then(() => run.openCallTimes.length === 0 && this.#live.delete(run));
    else if (open === 0) this.#live.delete(run);
  }

  /** Announces what has changed in the sidecar folders, whoever changed it. */
  noticeSidecarChanges(): void {
    for (const sidecar of this.sidecars.values()) {
      const [before, now] = [this.#fingerprints.get(sidecar), sidecar.fingerprints()];
      this.#fingerprints.set(sidecar, now);
      for (const name of new Set(before ? [...before.keys(), ...now.keys()] : [])) {
        if (before?.get(name) === now.get(name)) continue;
        const runId = /^run-(.+)\.json$/.exec(name)?.[1];
        if (name.startsWith('bench-')) this.#options.onChange(null);
        else this.#reviseAll(runId);
      }
    }
  }

  close(): void {
    clearInterval(this.#scanner);
    this.files.close();
  }

  async #scan(): Promise<void> {
    this.noticeSidecarChanges();
    this.#noticePauses();
    if (!this.files.scan()) return;
    await this.files.readAtLeast(FIRST_RUNS);
    if (this.files.hasUnread) await setTimeout(BACKLOG_DELAY_MS, null, { ref: false });
    await this.files.readUntil();
    this.#options.onChange(null);
  }

  #noticePauses(): void {
    const paused = [...this.#grewAt].filter(([, at]) => Date.now() - at > PAUSE_MS);
    for (const [id] of paused) this.#grewAt.delete(id);
    if (paused.length > 0) this.#options.onChange(null);
  }

  #revise(id: string): void {
    this.#revisions.set(id, ++this.#lastRevision);
    this.#options.onChange(id);
  }

  /** Revises every copy of one run, or with no id every run. */
  #reviseAll(idInFile: string | undefined): void {
    const files = this.files.readable.filter(({ outline }) => !idInFile || outline?.id === idInFile);
    const liveIds = [...this.#live.keys()].map(({ header }) => asString(header.id));
    for (const id of [...files.map((file) => this.files.idOf(file)), ...liveIds]) this.#revise(id);
    this.#options.onChange(null);
  }

  #sidecarOf(folder: string): Sidecar {
    const sidecar = this.sidecars.get(folder) ?? new Sidecar(folder, this.#options.settings);
    this.sidecars.set(folder, sidecar);
    return sidecar;
  }

  #fileOf({ file }: LiveRun): RunFile | undefined {
    try {
      return file ? this.files.add(realpathSync(file)) : undefined;
    } catch {
      // It has been renamed or deleted, which the watch of its folder sees.
      return undefined;
    }
  }

  #get(id: string): ServedRun | undefined {
    const file = this.files.get(id);
    const live = [...this.#live.keys()].find(({ header }) => header.id === id);
    const outline = file?.outline ?? (live && outlineOfLive(id, live));
    if (!outline) return undefined;
    const folder = file ? path.dirname(file.path) : this.#firstFolder;
    const at = Math.min(outline.at, ...(live?.openCallTimes ?? []));
    return { id, outline: { ...outline, at }, folder, sidecar: this.#sidecarOf(folder), file, live };
  }
}

const outlineOfLive = (id: string, { header }: LiveRun): RunOutline => ({
  id,
  name: asString(header.name),
  topic: '',
  at: Date.now(),
  calls: 0,
});
