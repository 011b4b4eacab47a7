// The rows of the database. A run has one summary row and one details row, and each of its other parts belongs to an
// action. A few keys keep their released names, which differ from the model's.
import type { DBSchema } from 'idb';
import type { ChatMark } from '../model/chat-fingerprint.ts';
import type { Anchor, Note } from '../model/notes.ts';
import type { Action, Blame, Exchange, Recording } from '../model/recording.ts';
import type { RunRow } from '../model/run-row.ts';
import type { Body } from '../util/bytes.ts';
import type { JsonObject } from '../util/json.ts';
import type { Passage } from '../util/search.ts';
import type { Regrouping } from './regrouping.ts';

export interface DetailsRow
  extends Pick<Recording, 'id' | 'page' | 'picture' | 'roleNames' | 'foreign'>,
    Partial<Pick<Recording, 'published' | 'parent' | 'keyVariables'>> {
  /** The recording's `outputText`. */
  screenplay: string;
  /** The recording's `screenshot`. */
  shot: string | null;
  /** The recording's `appId`. */
  profile?: string | null;
}

/**
 * Rows can arrive in any order, and are sorted by this key. `file` separates two imported files that begin at the same
 * time.
 */
export type SortKey = [time: number, sequence: number, file?: string];

/** A part keeps its key for good, whichever run it moves to. */
interface Part {
  runId: string;
  key: string;
}
export type ActionPart = Part & { order: SortKey; actionKey: string | null };

/** Where an action was made, so that later work there can join it. */
export interface TabLink {
  origin: string;
  draftId: string;
  /** It is -1 for an action that was imported from a file. */
  tabId: number;
  lastAt: number;
}

export interface ActionRow extends Part, Pick<Action, 'kind' | 'at' | 'topic' | 'upload'> {
  /** The action's `outputText`. */
  screenplay: string;
  order: SortKey;
  follows: string | null;
  link?: TabLink;
  /** The id of the chat as it stood when the action began. */
  startChat?: number;
  /** The id of each chat state that the action produced, and a hash of each line of the last one. */
  chats?: { ids: number[]; lines: ChatMark['lines']; at: number };
}

export interface CallRow extends ActionPart, Omit<Exchange, 'req' | 'res' | 'action'> {
  tabId?: number;
  /** Blame's answer is kept on the call that it names, since a split or a merge changes the calls' numbers. */
  blame?: Omit<Blame, 'call'>;
}
export type LogRow = ActionPart & { text: string };
/** One state of a chat. Its pictures are stored with the bodies, under its action's key. */
export interface ResultRow extends ActionPart {
  /** The snapshot's `pageState`. */
  script: JsonObject | null;
  /** The snapshot's `pageHtml`. */
  embed: string | null;
  byHand: boolean;
}
export type NoteRow = Part & Omit<Note, 'id' | 'calls'> & { calls: Omit<Anchor, 'index'>[] };
/** A long request, or a group of its pieces, as the keys of other bodies of the same run. */
export interface PieceList {
  pieceKeys: string[];
}
export type BodyRow = Part & { body: Body | PieceList };

type PartStore<Value, Indexes = { key: string }> = { key: [string, string]; value: Value; indexes: Indexes };

export interface Schema extends DBSchema {
  runs: { key: string; value: RunRow; indexes: { at: number; deletedAt: number } };
  details: { key: string; value: DetailsRow };
  actions: PartStore<ActionRow, { key: string; draft: [string, string]; tab: [number, number] }>;
  calls: PartStore<CallRow, { key: string; state: string }>;
  bodies: PartStore<BodyRow, Record<never, never>>;
  logs: PartStore<LogRow>;
  snapshots: PartStore<ResultRow>;
  notes: PartStore<NoteRow>;
  searchTexts: { key: string; value: { id: string; passages: Passage[] } };
  regroupings: { key: string; value: Regrouping; indexes: { actions: string; runs: string } };
  benches: { key: string; value: { id: string } };
  settings: { key: string; value: unknown };
}

export const ACTION_PART_STORES = ['calls', 'logs', 'snapshots'] as const;
export const PART_STORES = ['actions', 'bodies', 'notes', ...ACTION_PART_STORES] as const;
export const WHOLE_RUN_STORES = ['runs', 'details', 'searchTexts'] as const;
export const RUN_STORES = [...WHOLE_RUN_STORES, ...PART_STORES, 'regroupings'] as const;

export const keyRangeOfRun = (runId: string): IDBKeyRange => IDBKeyRange.bound([runId], [runId, []]);

/** A range of the actions' index `tab`. */
export const keyRangeOfTab = (tabId: number): IDBKeyRange => IDBKeyRange.bound([tabId], [tabId, []]);

/** The bodies of one call, or the pictures of one action. */
export const keyRangeOfBodies = (runId: string, owner: string | null): IDBKeyRange =>
  IDBKeyRange.bound([runId, bodyKey(owner, '')], [runId, bodyKey(owner, '\uffff')]);

export const bodyKey = (owner: string | null, name: string): string => `${owner ?? ''}/${name}`;

export const inOrder = <Row extends { order: SortKey }>(rows: Row[]): Row[] =>
  rows.sort(({ order: a }, { order: b }) => a[0] - b[0] || (a[2] ?? '').localeCompare(b[2] ?? '') || a[1] - b[1]);
