// The protocol between a hooked process (Node or Python) and the command line.
//
// The command line puts `HookSettings`, as JSON, in one environment variable, and listens on a local socket: a Unix
// socket, or a named pipe on Windows. A process may open any number of connections. Ids count within one connection.
//
// Each message is one frame:
//   4 bytes   the length of the header, unsigned and little-endian     Python: struct.pack('<II', len(header), len(body))
//   4 bytes   the length of the body
//   header    the message as UTF-8 JSON, where `body` is true, or false for a message whose body is null or absent
//   body      raw bytes
//
// Both sides ignore keys and message types that they do not know. Nothing is masked yet: the command line does that.

import type { HeaderList } from '../../masking/headers.ts';
import type { TrafficPolicy } from '../../providers/traffic-policy.ts';
import type { Body } from '../../util/bytes.ts';
import type { CallEnd, CallRequest, CallStart } from '../events.ts';

export const SETTINGS_VARIABLE = 'CREW_RECORDER_HOOK';
/** Holds a `CallOrigin` as JSON, for a process that a server starts. */
export const ORIGIN_VARIABLE = 'CREW_RECORDER_ORIGIN';

export interface HookSettings {
  /** The socket that takes the events of stored calls. Without it nothing is recorded. */
  record?: string;
  /** The socket that answers `ask`. It differs from `record` only where `record` runs inside a replay. */
  replay?: string;
  policy: TrafficPolicy;
  /** Whether to follow a server's incoming requests, and give each call its `CallOrigin`. */
  followsRequests?: boolean;
  /** The file for `--require` in NODE_OPTIONS. A hook adds it again for a child that has an environment of its own. */
  nodePreload: string;
  /** The folder that goes first in PYTHONPATH, likewise. */
  pythonPath: string;
}

/** `encoding` is the Content-Encoding that the body still has, such as `gzip`. The command line decodes it. */
interface Encoded {
  encoding?: string | undefined;
}

/** A request that the program took in as a server. */
export interface IncomingRequest {
  /** Unique among all processes. */
  id: string;
  /** The method and the path, such as `POST /api/chat`. */
  label: string;
  /** A background task can make calls after the response. */
  hasEnded: boolean;
}

/** Where a call came from. */
export interface CallOrigin {
  /** The request that caused the call. */
  incoming?: IncomingRequest;
  /** Set once the process, or the one that started it, has taken in any request. */
  inServer?: true;
}

/** More of a reply, so that a process which is killed still leaves what had arrived. `call-end` then has only the rest. */
export interface CallProgress {
  type: 'call-progress';
  id: number;
  status: number;
  ms: number;
  headers: HeaderList;
  body: Body;
}

/**
 * A stored call is `call-start`, then `call-request` if its body was not known at the start, any number of
 * `call-progress`, and `call-end`. A time-out ends as `failed`, with "timeout" or "timed out" in its `error`.
 * Calls that a replay answers are reported too, where `record` is set.
 */
export type CallEvent = (CallStart & CallOrigin) | CallRequest | CallProgress | CallEnd;

/** A tool call that the program's framework says has failed. */
export interface ToolFailure {
  toolCallId: string;
  toolName: string;
  /** What the framework gives the model as the tool's result. */
  text: string;
}

/** As the journal takes it: decoded, and with the latest failures of the process's tools. */
export type ToldEvent =
  (CallStart & CallOrigin & { toolFailures?: ToolFailure[] }) | CallRequest | CallProgress | CallEnd;

/** Traffic that is not stored. */
export interface Notice {
  type: 'notice';
  /**
   * `other`: the policy does not store it. It is only counted, to explain an empty recording.
   * `unrecorded`: the policy stores it, but the hook cannot, as with a WebSocket. It is named at the end.
   * `refused`: a replay stopped it. Where the policy stores its address, the replay fails.
   */
  what: 'other' | 'unrecorded' | 'refused';
  /** For a bare connection, `tcp://host:port`. */
  url: string;
  /** What carried it, where that was no plain request: `WebSocket`, `gRPC`. */
  transport?: string | undefined;
}

/** In a replay, a request that the policy stores. The answer may take any time, and answers come in any order. */
export interface Ask {
  type: 'ask';
  id: number;
  method: string;
  url: string;
  headers: HeaderList;
  body: Body | null;
}

export type HookMessage =
  /** Once from each process. */
  | { type: 'hello'; runtime: 'node' | 'python' }
  /**
   * Before the first call, by when a program has loaded its .env file: the variables that may hold a key. Any variable
   * may be sent, since the command line picks the keys. It masks their values and stores only their names.
   */
  | { type: 'environment'; variables: Record<string, string> }
  /** The response to an incoming request is over, whether or not it caused a call. */
  | { type: 'incoming-end'; incomingId: string }
  /** Before the call that sends the tool's result, and on the same connection. */
  | ({ type: 'tool-failed' } & ToolFailure)
  | ((CallEvent | Ask) & Encoded)
  | Notice;

/** How a call failed when it was recorded. The hook raises what its client raises for that. */
export interface Failure {
  reason: 'timeout' | 'network';
  /** For a time-out: how long to send nothing, so that the client's own timer fires, before the hook gives up. */
  ms: number;
  /** The recorded error, as text. */
  error: string | null;
}

/** The command line's answer to `ask`. If the connection closes first, the request fails and is not sent. */
export type Answer = { type: 'answer'; id: number } & Action;

export type Action =
  /** The body has no Content-Encoding. With `failure`, reading past it fails. A refusal is served too, as an API error. */
  | { action: 'serve'; status: number; headers: HeaderList; body: Body; failure?: Failure | undefined }
  /** No reply came. */
  | { action: 'fail'; failure: Failure }
  /** Send the request. A `url` (on the same origin) or a `body` replaces the program's, and the hook mends the length. */
  | { action: 'forward'; url?: string | undefined; body?: Body | null | undefined };
