// A source holds the runs that the viewer shows: the extension's database, or files behind a local server.
import type { FileToImport, ImportResult } from '../../src/archive/import.ts';
import type { ProgressListener } from '../../src/archive/observer.ts';
import type { Checks } from '../../src/model/checks.ts';
import type { Note } from '../../src/model/notes.ts';
import type { OwnPrices } from '../../src/model/own-prices.ts';
import type { Recording } from '../../src/model/recording.ts';
import type { RunRow, RunSummary } from '../../src/model/run-row.ts';
import type { StoredBench } from '../../src/store/benches.ts';
import type { StoreChange } from '../../src/store/changes.ts';
import type { Regrouping } from '../../src/store/regrouping.ts';
import type { Text } from '../../src/util/text.ts';
import type { RunSearch } from './search/jobs.ts';

export type { Regrouping, RunRow, RunSummary, StoredBench };

export interface RunSource {
  /** Newest first, without the runs in the bin. */
  list(limit?: number): Promise<RunRow[]>;
  row(id: string): Promise<RunRow | undefined>;
  /** Null where there is no such run. */
  load(id: string): Promise<Recording | null>;
  /** Calls the listener after every change, whoever made it. It returns the function that unsubscribes. */
  subscribe(listener: (change: StoreChange) => void): () => void;
  /** A large live run is reloaded only after this multiple of its last load's time, unless this tab changed it. */
  restPerLoad: number;
  save(id: string, change: Partial<Pick<Recording, 'name' | 'picture'>>): Promise<void>;
  nameRole(recording: Recording, nameKey: string, name: string): Promise<void>;
  notes: Notes;
  checks: {
    of(runId: string): Promise<SavedChecks>;
    save(runId: string, checks: Checks): Promise<void>;
  };
  prices: {
    load(): Promise<OwnPrices>;
    save(prices: OwnPrices): Promise<void>;
  };
  benches: Benches;
  search: RunSearch;
  /** Absent where runs cannot be deleted. */
  bin?: Bin;
  /** Absent where runs cannot be split or merged. */
  regrouping?: SplitAndMerge;
  importAll?(files: FileToImport[], observer: ProgressListener): Promise<ImportResult>;
}

export type NoteContent = Pick<Note, 'text' | 'target' | 'calls'>;
/** The text is masked, so it can differ from what was typed. */
export type SavedNote = Pick<Note, 'id' | 'text'>;

export interface Notes {
  add(runId: string, content: NoteContent): Promise<SavedNote>;
  /** `seenAt` is the `changedAt` that the edit began from. If the note has changed since, the edit becomes a new note. */
  edit(runId: string, id: string, content: NoteContent, seenAt: number): Promise<SavedNote>;
  /** It returns the function that undoes the deletion. */
  delete(runId: string, id: string): Promise<() => Promise<unknown>>;
  move(runId: string, id: string, by: -1 | 1): Promise<void>;
  count(runId: string): Promise<number>;
}

/** The user's checks, which a group of runs shares. */
export interface SavedChecks {
  checks: Checks;
  /** Identifies the group, such as a site or a folder. */
  scope: string;
  /** A sentence that tells the user which runs are in the group. */
  appliesTo: Text;
}

export interface Benches {
  list(): Promise<StoredBench[]>;
  get(id: string): Promise<StoredBench | undefined>;
  put(bench: StoredBench): Promise<void>;
  /** It fails where the bench has been deleted, which saving its progress must not undo. */
  update(bench: StoredBench): Promise<void>;
  delete(id: string): Promise<void>;
}

export interface Bin {
  /** How long a run stays in the bin. */
  days: number;
  list(): Promise<RunRow[]>;
  add(ids: string[]): Promise<void>;
  restore(ids: string[]): Promise<void>;
  purge(ids: string[]): Promise<void>;
}

export interface SplitAndMerge {
  /** The id of the run that this one was merged into, or else its own. */
  currentId(id: string): Promise<string>;
  history(id: string): Promise<Regrouping[]>;
  /** Saves the actions that were inferred for a run that had none, since runs are regrouped by action. */
  saveActions(recording: Recording): Promise<void>;
  splitAtAction(id: string, action: number): Promise<Regrouping>;
  splitAtCall(id: string, call: number): Promise<Regrouping>;
  merge(id: string, otherId: string): Promise<Regrouping>;
  /** It returns the ids of the runs that result. */
  undo(regroupingId: string): Promise<string[]>;
}
