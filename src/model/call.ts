import type { Api, ModelReply, ModelRequest } from './provider.ts';
import type { Exchange } from './recording.ts';

/** What a request is for. A job is work that a service takes on: it is ordered, polled, and its file downloaded. */
export type Endpoint =
  'chat' | 'gemini' | 'embeddings' | 'image' | 'job-order' | 'job-poll' | 'job-file' | 'reply-poll' | 'allowance';

/** The path is tested against the address without its query. */
export type EndpointPattern = [endpoint: Endpoint, method: string, path: RegExp];

/** An exchange, read. */
export interface Call {
  /** Position in the recording. */
  index: number;
  exchange: Exchange;
  endpoint: Endpoint;
  /** Null for an image service, an allowance check, and a call that is not read. */
  api: Api | null;
  /** A model call in an API that we do not know. Only its model and an HTTP error are read. */
  notRead: boolean;
  request: ModelRequest;
  reply: ModelReply;
}

/** Whether a recorded request is counted in "N calls". Polls, downloads and allowance checks, all GETs, are not. */
export const countsAsCall = ({ method }: { method: string }): boolean => method !== 'GET';

/** The number to show as "N calls". */
export const countCalls = (calls: Call[]): number => calls.filter(({ exchange }) => countsAsCall(exchange)).length;
