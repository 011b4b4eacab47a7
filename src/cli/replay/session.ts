import { isPipelineRequest } from '../../apps/endpoints.ts';
import { readRun } from '../../apps/index.ts';
import type { Exchange, Recording } from '../../model/recording.ts';
import {
  type Decision,
  type ReplayOptions,
  type ReplayRequest,
  ReplaySession as Session,
} from '../../replay/session.ts';
import { digest } from '../../util/digest.ts';
import { keysOfCommand } from '../recording/known-keys.ts';

export interface SessionOptions extends ReplayOptions {
  /** Whether `withMark` will be asked. */
  marks?: boolean;
}

/** The replay session of a command, which knows the keys in its environment. */
export class ReplaySession extends Session {
  readonly #served: Map<string, number> | undefined;

  constructor(recording: Recording, { marks, ...options }: SessionOptions) {
    super(recording, readRun, { ...options, isPipelineRequest });
    this.addKeys(keysOfCommand());
    this.#served = marks ? new Map() : undefined;
  }

  override async decide(request: ReplayRequest): Promise<Decision> {
    const decision = await super.decide(request);
    if (this.#served && decision.action === 'serve') {
      const key = digest([request.url, request.body]);
      this.#served.set(key, (this.#served.get(key) ?? 0) + 1);
    }
    return decision;
  }

  /** Marks a call of the new run where it was answered from the recording. It must not be masked yet. */
  readonly withMark = (exchange: Exchange): Exchange => {
    const key = digest([exchange.url, exchange.req]);
    const left = this.#served?.get(key) ?? 0;
    if (left === 0) return exchange;
    this.#served?.set(key, left - 1);
    return { ...exchange, replayed: true };
  };
}
