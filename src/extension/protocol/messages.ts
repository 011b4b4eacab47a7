import type { HttpAnswer } from '../../experiments/send.ts';
import type { ApiRequest } from '../../model/provider.ts';
import type { Text } from '../../util/text.ts';
import type { Mode, ReplayAnswer, ReplayQuestion } from './channel.ts';

/** One load of one page. The bridge makes the id, so a page cannot pose as another. */
export interface Visit {
  id: string;
  isApp: boolean;
  /** Which app it is. Events that an earlier release parked do not say. */
  appId?: string | undefined;
  /** The draft that the app has open. */
  draftId?: string | undefined;
  /** In a frame: its own origin, and the address of the tab's page as far as it is known. */
  frame?: { origin: string; top: string | null } | undefined;
}

export type Trouble = 'orphaned' | 'unstored' | 'unanswered' | 'overflow';

/** A failure that a frame reports to the top page, since only the top page shows notices. */
export type FrameTrouble = { type: 'frame-trouble' } & ({ trouble: Trouble | null } | { lost: string[] });

/** The workers and frames from which a tab may make calls that are not recorded. */
export interface OutOfSight {
  hasWorkers: boolean;
  hasServiceWorker: boolean;
  /** The origins of all the tab's frames, whether or not they are recorded. */
  frameOrigins: string[];
}

export interface ReplayCall {
  type: 'replay-call';
  visit: Visit;
  id: number;
  question: ReplayQuestion;
  keys: string[];
}

export interface EventsMessage {
  type: 'events';
  visit: Visit;
  events: unknown[];
  keys: string[];
  /** Those of `keys` that may stand unmasked in what was stored before. */
  newKeys: string[];
}

export type ToBackground =
  | FrameTrouble
  | { type: 'sites-changed' }
  | ReplayCall
  | { type: 'replay-cue'; visit: Visit; shown: unknown }
  | { type: 'replay-restart'; visit: Visit }
  | { type: 'replay-end'; visit: Visit }
  | { type: 'replay-show'; visit: Visit }
  | { type: 'replay-compare'; visit: Visit }
  | { type: 'hello'; visit: Visit; probe: Uint8Array }
  | EventsMessage;

export interface HelloReply {
  mode: Mode;
  tabId: number;
  /** Whether bytes survive a message in this browser. Without support they arrive as `{}`, with no error. */
  binary: boolean;
  /** For a frame, the page in its tab. */
  top?: string | null | undefined;
  replay?: ReplayStatus;
}

export interface ReplayStatus {
  title: string;
  served: number;
  sentLive: number;
  differing: number;
  refusal: Text | null;
  isApp: boolean;
  isLive: boolean;
  isEnding: boolean;
  /** In a fork: the call at which it begins, and whether the page has made that call. */
  fork?: { call: number; isReached: boolean } | undefined;
}

export interface ReplayReply {
  answer: ReplayAnswer;
  status: ReplayStatus | null;
}

/** One of the app's connections, without its key. */
export interface AppConnection {
  baseUrl: string;
  model: string;
}

/** What the viewer asks of the app's tab for a bench. */
export type RelayMessage =
  /** Answered with the connection that is most like `wanted`. */
  | { step: 'connection'; wanted: AppConnection }
  /** Answered with the calls left today, or null where the provider tells no allowance. */
  | { step: 'allowance'; connection: AppConnection }
  | { step: 'send'; id: string; connection: AppConnection; request: ApiRequest; timeoutMs: number }
  | { step: 'stop'; id: string };

/** A failure is an answer too, so that no answer at all means that the tab is gone. */
export type Relayed = { answer: HttpAnswer } | { failure: Text; isFinal: boolean };

/**
 * Sent after the commit. Anything else, silence included, means that the events must be sent again.
 * `refused` has a short name for each event that can never be stored, and was given up.
 * `workerId` changes each time that the worker starts.
 */
export type EventsReply = { stored: true; refused: string[]; workerId: string } | { stored: false; reason: string };

export type ToBridge =
  | FrameTrouble
  | { type: 'out-of-sight' }
  | { type: 'frame-backlog' }
  | { type: 'find-frame'; visitId: string }
  | { type: 'status' }
  | { type: 'backlog' }
  | { type: 'refresh' }
  | { type: 'end-replay' }
  | ({ type: 'relay' } & RelayMessage);

export interface TabStatus extends Visit {
  origin: string;
  isBusy: boolean;
  mode: Mode;
}

/** The events that a tab holds and that are not stored yet. `failure` is set while storing fails. */
export interface Backlog {
  events: number;
  failure: Text | null;
}

/** Events that a closing page left in `storage.local`, already masked, for the background to collect. */
export interface ParkedEvents {
  visit: Visit;
  tabId: number;
  url: string;
  events: unknown[];
}
export const PARKED_EVENTS_PREFIX = 'parcel:';
