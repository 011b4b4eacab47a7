// The runs of a folder: a journal for each that is going on, and only the file's name for each that has ended.
import { randomUUID } from 'node:crypto';
import { mkdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import type { Exchange } from '../../../model/recording.ts';
import { asString } from '../../../util/json.ts';
import { warn, warnOfError } from '../../output.ts';
import { runEditsFile, Sidecar } from '../../sidecar.ts';
import { Journal, type JournalOptions } from '../journal.ts';
import type { Saved } from '../journal-output.ts';
import { KeyLearner } from '../key-learner.ts';
import { OutFile } from '../out-file.ts';
import { readBack, remaskFiles } from './run-files.ts';
import { fileNameOfRun, titleOfRun } from './run-names.ts';

export interface FolderOptions extends Pick<JournalOptions, 'onChange'> {
  /** A run that goes on after its end, as with a background task, ends again. */
  onRunEnd(saved: Saved): void;
}

export interface OpenRun {
  key: string;
  journal: Journal;
  /** How long it waits for another call before it ends. Null keeps it open until the command ends. */
  quietMs: number | null;
  timer?: NodeJS.Timeout | undefined;
  /** The connection that reported its first call. */
  source: string;
  isResumed: boolean;
}

export interface Opening {
  first: Exchange;
  label: string | undefined;
  source: string;
  quietMs: number | null;
  /** Sees each of the run's calls as it ends. */
  onCall?: ((exchange: Exchange) => void) | undefined;
}

/** A slow background task would otherwise end and resume its run at every step. */
const RESUMED_QUIET_MS = 10_000;

export class Runs {
  readonly open = new Map<string, OpenRun>();
  readonly #endedFiles = new Map<string, string[]>();
  readonly #folder: string;
  readonly #options: FolderOptions;
  readonly #keyVariables = new Set<string>();

  readonly keys: KeyLearner = new KeyLearner({
    isEmpty: () => this.open.size + this.#endedFiles.size === 0,
    flush: () => this.flush(),
    remask: (keys) => {
      for (const { journal } of this.open.values()) journal.remask(keys);
      remaskFiles(this.files, () => this.keys.freshMask(), keys);
    },
  });

  constructor(folder: string, options: FolderOptions) {
    this.#folder = folder;
    this.#options = options;
  }

  /** Those that are no longer being written. */
  get files(): string[] {
    return [...this.#endedFiles.values()].flat();
  }

  noteKeyVariables(names: string[]): void {
    for (const name of names) this.#keyVariables.add(name);
    for (const { journal } of this.open.values()) journal.noteKeyVariables(names);
  }

  flush(): void {
    for (const { journal } of this.open.values()) journal.flush();
  }

  /** Gives the run of this key: the one that is open, the one that had ended, or a new one. */
  get(key: string, { first, label, source, quietMs, onCall }: Opening): OpenRun {
    const known = this.open.get(key);
    if (known) return known;
    this.#restoreFolder();
    const files = this.#endedFiles.get(key) ?? [];
    const lastFile = files.at(-1);
    const earlier = lastFile === undefined ? undefined : readBack(lastFile);
    const [id, name] = [randomUUID(), titleOfRun(label, first, this.keys.known.mask)];
    const file = (earlier && files.pop()) || path.join(this.#folder, fileNameOfRun(name, first.at ?? Date.now(), id));
    const journal = new Journal(OutFile.unclaimed(file), {
      keys: this.keys,
      run: { id, name },
      earlier,
      onChange: this.#options.onChange,
      amend(exchange) {
        onCall?.(exchange);
        return exchange;
      },
    });
    journal.noteKeyVariables([...this.#keyVariables]);
    const run = { key, journal, source, quietMs, isResumed: earlier !== undefined };
    this.open.set(key, run);
    return run;
  }

  /** Call it whenever one of the run's calls begins or ends, and when its `quietMs` changes. */
  endWhenQuiet(run: OpenRun): void {
    clearTimeout(run.timer);
    if (run.quietMs === null || run.journal.hasOpenCalls) return;
    run.timer = setTimeout(() => this.end(run), Math.max(run.quietMs, run.isResumed ? RESUMED_QUIET_MS : 0));
  }

  end(run: OpenRun): void {
    const saved = this.#save(run);
    if (saved) this.#options.onRunEnd(saved);
  }

  /** Moves another run's calls into this one, and removes its file. It says whether that could be done. */
  absorb(run: OpenRun, key: string): boolean {
    const other = this.open.get(key);
    if (other?.journal.hasOpenCalls || this.#hasEdits(other?.journal.header.id)) return false;
    if (other) this.#save(other);
    const [file, ...more] = this.#endedFiles.get(key) ?? [];
    const reader = file !== undefined && more.length === 0 && readBack(file);
    if (!reader || this.#hasEdits(reader.run.id)) return false;
    for (const { exchange } of reader.calls) run.journal.keep(exchange);
    rmSync(file, { force: true });
    this.#endedFiles.delete(key);
    if (!other) warn(`${file} fed a later call, and is now part of ${run.journal.file}.`);
    return true;
  }

  /** Notes and a name are saved under a run's id, and would be lost with it. */
  #hasEdits(id: unknown): boolean {
    return new Sidecar(this.#folder).names().includes(runEditsFile(asString(id)).name);
  }

  /** The user may delete the folder to start afresh, while the server runs on. */
  #restoreFolder(): void {
    try {
      mkdirSync(this.#folder, { recursive: true });
    } catch {
      // The journal names the problem, and keeps the calls.
    }
  }

  #save({ key, journal, timer }: OpenRun): Saved | undefined {
    clearTimeout(timer);
    try {
      const saved = journal.finish(true);
      this.#endedFiles.set(key, [...(this.#endedFiles.get(key) ?? []), ...saved.files]);
      return saved;
    } catch (error) {
      warnOfError(error);
      process.exitCode = 1;
      return undefined;
    } finally {
      this.open.delete(key);
    }
  }
}
