// The files that the server was given, kept current as they change. They are read newest first, in the background,
// so that a large folder shows its latest runs as soon as a small one does.
import { type FSWatcher, lstatSync, readdirSync, watch } from 'node:fs';
import path from 'node:path';
import { digest } from '../../util/digest.ts';
import { RUN_FILE_NAME } from '../files.ts';
import { fingerprintOf, RunFile } from './run-file.ts';

/** Real paths. */
export interface GivenPaths {
  files: string[];
  folders: string[];
}

function orElse<Value>(work: () => Value, fallback: Value): Value {
  try {
    return work();
  } catch {
    return fallback;
  }
}

export class ServedFiles {
  readonly #given: GivenPaths;
  readonly #onChange: (file: RunFile, ids: string[]) => void;
  readonly #files = new Map<string, RunFile>();
  /** By the id in the file. There are several where a file was copied. */
  readonly #copies = new Map<string, RunFile[]>();
  readonly #listedUnder = new Map<RunFile, string>();
  readonly #unread = new Set<RunFile>();
  readonly #watchers: FSWatcher[] = [];
  #reading: Promise<void> | undefined;

  /** `ids` are those of the runs that the change of the file bears on. */
  constructor(given: GivenPaths, onChange: (file: RunFile, ids: string[]) => void) {
    this.#given = { files: [...given.files], folders: given.folders };
    this.#onChange = onChange;
    for (const folder of new Set([...given.folders, ...given.files.map((file) => path.dirname(file))])) {
      const onEvent = (_event: string, name: string | null) => name && this.#notice(path.join(folder, name));
      // Where the system sends no events, as on some mounted disks, `scan` finds the change.
      this.#watchers.push(...orElse(() => [watch(folder, onEvent).on('error', () => {})], []));
    }
  }

  get all(): RunFile[] {
    return [...this.#files.values()];
  }

  /** Those that have been read, and hold a run. */
  get readable(): RunFile[] {
    return [...this.#listedUnder.keys()];
  }

  get hasUnread(): boolean {
    return this.#unread.size > 0;
  }

  /** The id in the file, and for a further copy of a run an id made from its path. */
  idOf(file: RunFile): string {
    const id = this.#listedUnder.get(file) ?? '';
    return this.#copies.get(id)?.[0] === file ? id : `copy-${digest([file.path]).slice(0, 32)}`;
  }

  get(id: string): RunFile | undefined {
    const isCopy = id.startsWith('copy-');
    return this.#copies.get(id)?.[0] ?? (isCopy ? this.readable.find((file) => this.idOf(file) === id) : undefined);
  }

  /** Serves one more file, such as the one that a recording goes to. */
  add(realPath: string): RunFile {
    if (!this.#isGiven(realPath)) this.#given.files.push(realPath);
    return this.#fileAt(realPath);
  }

  /** Looks for new, changed and deleted files, and has them read. It returns whether there were any. */
  scan(): boolean {
    const inFolders = this.#given.folders.flatMap((folder) =>
      orElse(() => readdirSync(folder), [])
        .filter((name) => RUN_FILE_NAME.test(name))
        .map((name) => path.join(folder, name)),
    );
    const changed = [...new Set([...this.#given.files, ...inFolders, ...this.#files.keys()])].flatMap((name) => {
      const stats = orElse(() => lstatSync(name, { throwIfNoEntry: false }), undefined);
      const isSame = (stats ? fingerprintOf(stats) : '') === (this.#files.get(name)?.fingerprint ?? '');
      return isSame || stats?.isDirectory() ? [] : { name, modifiedAt: stats?.mtimeMs ?? 0 };
    });
    changed.sort((a, b) => b.modifiedAt - a.modifiedAt || b.name.localeCompare(a.name));
    for (const { name } of changed) this.#unread.add(this.#fileAt(name));
    return changed.length > 0;
  }

  async readUntil(isEnough = () => false): Promise<void> {
    while (!isEnough() && this.hasUnread) {
      this.#reading ??= this.#readNext();
      await this.#reading;
    }
  }

  readAtLeast(runs: number): Promise<void> {
    return this.readUntil(() => this.#listedUnder.size >= runs);
  }

  async refresh(file: RunFile): Promise<void> {
    if (!(await file.refresh())) return;
    const before = this.#listedUnder.has(file) ? [this.idOf(file)] : [];
    this.#list(file);
    if (file.fingerprint === '') this.#files.delete(file.path);
    this.#onChange(file, [...before, ...(file.outline ? [this.idOf(file)] : [])]);
  }

  close(): void {
    for (const watcher of this.#watchers) watcher.close();
    this.#unread.clear();
  }

  #isGiven(name: string): boolean {
    const { files, folders } = this.#given;
    return files.includes(name) || (folders.includes(path.dirname(name)) && RUN_FILE_NAME.test(path.basename(name)));
  }

  #fileAt(name: string): RunFile {
    const file = this.#files.get(name) ?? new RunFile(name);
    this.#files.set(name, file);
    return file;
  }

  #notice(name: string): void {
    if (this.#isGiven(name)) void this.refresh(this.#fileAt(name));
  }

  async #readNext(): Promise<void> {
    const [file] = this.#unread;
    if (!file) return;
    await this.refresh(file);
    this.#unread.delete(file);
    this.#reading = undefined;
  }

  #list(file: RunFile): void {
    const [before, now] = [this.#listedUnder.get(file), file.outline?.id];
    if (before === now) return;
    if (before) this.#copies.set(before, this.#copies.get(before)?.filter((copy) => copy !== file) ?? []);
    this.#listedUnder.delete(file);
    if (!now) return;
    this.#copies.set(now, [...(this.#copies.get(now) ?? []), file]);
    this.#listedUnder.set(file, now);
  }
}
