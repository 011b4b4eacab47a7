import { isPipelineRequest } from '../../apps/endpoints.ts';
import { readRun } from '../../apps/index.ts';
import type { Exchange, Recording } from '../../model/recording.ts';
import { sameBody } from '../../model/request-pieces/table.ts';
import {
  type Decision,
  type ReplayOptions,
  type ReplayRequest,
  ReplaySession as Session,
} from '../../replay/session.ts';
import { digest } from '../../util/digest.ts';
import { keysOfCommand } from '../recording/known-keys.ts';

/** The replay session of a command, which knows the keys in its environment. */
export class ReplaySession extends Session {
  /** By request, until its call has ended. */
  #decisions: Map<string, Decision[]> | undefined;

  constructor(recording: Recording, options: ReplayOptions) {
    super(recording, readRun, { ...options, isPipelineRequest });
    this.addKeys(keysOfCommand());
  }

  override async decide(request: ReplayRequest): Promise<Decision> {
    const decision = await super.decide(request);
    if (this.#decisions) {
      const key = digest([request.url, request.body]);
      this.#decisions.set(key, [...(this.#decisions.get(key) ?? []), decision]);
    }
    return decision;
  }

  /**
   * Gives the function that completes each call of a new run, before it is masked. A call that cost nothing is marked
   * so, and an edited request is stored as the provider got it.
   */
  trackDecisions(): (exchange: Exchange) => Exchange {
    const decisions = new Map<string, Decision[]>();
    this.#decisions = decisions;
    return (exchange) => {
      const decision = takeDecision(decisions.get(digest([exchange.url, exchange.req])) ?? [], exchange);
      if (decision?.action === 'serve') return { ...exchange, replayed: true };
      if (decision?.action !== 'forward' || !decision.edited) return exchange;
      return { ...exchange, url: decision.request.url, req: decision.request.body };
    };
  }
}

/** Of equal requests, some may have been answered from the recording and some sent. The reply tells which this was. */
function takeDecision(decisions: Decision[], { res }: Exchange): Decision | undefined {
  const gaveThisReply = (one: Decision) =>
    one.action === 'serve' && one.served.kind === 'reply' && sameBody(one.served.body, res);
  const decision =
    decisions.find(gaveThisReply) ?? decisions.find(({ action }) => action === 'forward') ?? decisions[0];
  if (decision) decisions.splice(decisions.indexOf(decision), 1);
  return decision;
}
