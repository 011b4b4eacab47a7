import type { TrafficPolicy } from '../../providers/traffic-policy.ts';
import type { Failure, Reply } from '../../replay/recorded-reply.ts';
import type { ReplayRequest } from '../../replay/session.ts';
import type { CallListener } from '../events.ts';
import type { Notice } from '../hook/protocol.ts';

export type ProxyDecision =
  | { action: 'serve'; served: Reply | Failure }
  /** `edited` goes out in the place of the program's request, to the same host. */
  | { action: 'forward'; edited?: ReplayRequest | undefined };

export interface ProxyReplay {
  /** Is asked about each request that the policy stores, before anything goes out. */
  decide(request: ReplayRequest): Promise<ProxyDecision>;
  /** Whether the recording has calls to this `host:port`. Its traffic is then always read, and never passed on blindly. */
  hasCallsTo(address: string): boolean;
}

export interface ProxyOptions {
  /** The variables as they were, which may name the user's own proxy and certificates. */
  env: NodeJS.ProcessEnv;
  policy: TrafficPolicy;
  /** Hears of each request that the policy stores. */
  listener?: CallListener | undefined;
  /** Hears of all other traffic. */
  note(notice: Omit<Notice, 'type'>): void;
  /** Without it, everything goes out as it came. */
  replay?: ProxyReplay | undefined;
}
