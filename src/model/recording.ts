import type { Body, Bytes, RequestBody } from '../util/bytes.ts';
import type { JsonObject } from '../util/json.ts';
import type { Note } from './notes.ts';

export const CALL_STATES = ['pending', 'done', 'failed', 'stopped', 'interrupted'] as const;
/** `done` means that a whole reply arrived, whatever its status. `failed` means a network error. */
export type CallState = (typeof CALL_STATES)[number];

export const GAPS = ['limit', 'stream', 'opaque', 'exporter', 'undecodable', 'destroyed', 'decoded'] as const;
/** The reasons why a body may be incomplete. */
export type Gap = (typeof GAPS)[number];

/** Any string, since each app defines its own kinds. */
export type ActionKind = string;

/** The kind of action for calls that belong to no action of an app. */
export const PLAIN_CALLS = 'calls';

export type HeaderMap = Record<string, string>;

/** A line of the user's own code. */
export interface CallSite {
  /** With forward slashes, and relative to the folder that the command ran in, or to the page's origin. */
  file: string;
  line: number;
  /** Null at the top of a file, and in a function that has no name. */
  function: string | null;
}

/** The most frames of the user's own code that a call keeps. */
export const MAX_STACK_FRAMES = 4;

/** One request and what came back. */
export interface Exchange {
  url: string;
  method: string;
  state: CallState;
  status: number | null;
  /** Start, in milliseconds since 1970. */
  at: number | null;
  ms: number;
  /** A long request is held as pieces that the calls share. `wholeBody` and `textOf` return it as it was sent. */
  req: RequestBody | null;
  res: Body | null;
  reqHeaders: HeaderMap;
  resHeaders: HeaderMap;
  reqGap: Gap | null;
  resGap: Gap | null;
  error: string | null;
  /** Index into the recording's `actions`. */
  action: number | null;
  /** Set where the reply came from the parent run, and cost nothing. */
  replayed?: true | undefined;
  /** The line of the user's own code that made the call, and then its callers. Absent where that is not known. */
  stack?: CallSite[] | undefined;
  /** Which of the request's tool results, counted from 0, came from a tool that the program said had failed. */
  failedResults?: number[] | undefined;
}

/** What the page showed: the app's state as JSON, and the HTML that the app renders from it. */
export interface Snapshot {
  pageState: JsonObject | null;
  pageHtml: string | null;
}

/** One thing that the user asked for. Its snapshot is set only if a later action replaced its result. */
export interface Action extends Snapshot {
  kind: ActionKind;
  at: number | null;
  topic: string;
  /** The text that the action wrote or worked from, as the app showed it. */
  outputText: string;
  /** How many of the recording's log rows are this action's. */
  logRows: number;
  upload: Bytes | null;
}

export interface Listing {
  label: string;
  why: string;
}

/** One state that the page showed. */
export interface ChatResult {
  key: string;
  /** The index in `actions` of the action that made this state, or whose result the user edited. */
  action: number | null;
  at: number;
  byHand: boolean;
  /** Null for an action's last result, which is kept on the action or the recording. `chatResultsOf` fills it in. */
  pageState: JsonObject | null;
}

/**
 * The database keys of a run's parts, which let an import merge with stored data, and every state that the page showed.
 */
export interface Ledger {
  /** The run's id. The ledger is ignored in a copy that has another id, since that is another run. */
  of: string;
  changedAt: number;
  /**
   * `follows` is the key of the action that this one continued. `draft` is the app's id of the draft that it worked on.
   */
  actions: { key: string; follows: string | null; draft?: string | undefined }[];
  calls: string[];
  logs: string[];
  /** Oldest first. */
  results: ChatResult[];
}

/** The run that another was replayed from. */
export interface Parent {
  id: string;
  name: string;
  /** Set on a fork: the parent's call at which it began, and what was changed. With no change, it was asked afresh. */
  fork?: { call: number; changed: ForkedPart[] } | undefined;
}

export const FORKED_PARTS = ['reply', 'system', 'messages', 'tools', 'model', 'settings'] as const;
export type ForkedPart = (typeof FORKED_PARTS)[number];

/** The call that decided a failing run, and how often the command passed when asked afresh from it, and from just after. */
export interface Blame {
  call: number;
  before: { k: number; n: number };
  after: { k: number; n: number };
}

export interface Recording extends Snapshot {
  id: string;
  name: string;
  topic: string;
  /** The output text of the last action, or of the whole run if it has no actions. */
  outputText: string;
  /** Address of the recorded page, without its query. */
  page: string | null;
  /** The id of the app that was recognised at capture. If it is null, the app is recognised from the calls. */
  appId: string | null;
  exchanges: Exchange[];
  actions: Action[];
  logs: string[];
  /** A data URL. */
  screenshot: string | null;
  /** A picture supplied afterwards, for a run that lost its own. */
  picture: Bytes | null;
  roleNames: Record<string, string>;
  /** Set on the copy in a site's record/ folder while the run is published there. */
  published: Listing | null;
  /** Set on a run that began as a replay of another. */
  parent?: Parent | undefined;
  /** Set on the copy of a run that `blame` saves with its answer. */
  blame?: Blame | undefined;
  /** The names, never the values, of the variables that held a key in a recorded command. */
  keyVariables?: string[] | undefined;
  /** Absent if no note was ever written. It includes deleted notes, which `writtenNotes` leaves out. */
  notes?: Note[] | undefined;
  /** Set on a run that comes from the store. It is never published. */
  ledger: Ledger | null;
  /** Top-level keys that another tool wrote, kept so that nothing is lost. */
  foreign: JsonObject;
}

export const newExchange = (known: Partial<Exchange> & { url: string }): Exchange => ({
  method: 'POST',
  state: 'done',
  status: null,
  at: null,
  ms: 0,
  req: null,
  res: null,
  reqHeaders: {},
  resHeaders: {},
  reqGap: null,
  resGap: null,
  error: null,
  action: null,
  ...known,
});

export const newAction = (known: Partial<Action> & { kind: ActionKind }): Action => ({
  at: null,
  topic: '',
  outputText: '',
  logRows: 0,
  upload: null,
  pageState: null,
  pageHtml: null,
  ...known,
});

export const newRecording = (known: Partial<Recording> & { id: string }): Recording => ({
  name: '',
  topic: '',
  outputText: '',
  page: null,
  appId: null,
  exchanges: [],
  actions: [],
  logs: [],
  screenshot: null,
  pageState: null,
  pageHtml: null,
  picture: null,
  roleNames: {},
  published: null,
  ledger: null,
  foreign: {},
  ...known,
});
