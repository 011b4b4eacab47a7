import type { Failure, Reply } from '../../replay/served.ts';
import type { ReplayRequest } from '../../replay/session.ts';
import type { CallListener } from '../events.ts';

/** A connection on which both sides talk at once. No recording can hold one. */
export type Duplex = 'WebSocket' | 'gRPC call';

export interface ProxyRequest extends ReplayRequest {
  /** Such a request comes without its body. */
  duplex?: Duplex;
}

export type ProxyDecision =
  | { action: 'serve'; served: Reply | Failure }
  /** `edited` goes out in the place of the program's request, to the same host. */
  | { action: 'forward'; edited?: ReplayRequest | undefined };

/** What a replay has to say about the traffic. */
export interface ProxyReplay {
  /** Is asked about every request before anything goes out. */
  decide(request: ProxyRequest): Promise<ProxyDecision>;
  /** Whether bytes that we cannot read may go to this host and port. */
  mayTunnel(target: URL): boolean;
  /** Hears of such bytes that were stopped. */
  onRefusedTunnel(target: URL): void;
}

export interface ProxyOptions {
  /** The variables as they were, which may name the user's own proxy and certificates. */
  env: NodeJS.ProcessEnv;
  /** Hears of each request for which `isStored` holds. */
  listener?: CallListener | undefined;
  isStored(request: ReplayRequest): boolean;
  /** Without it, everything goes out as it came. */
  replay?: ProxyReplay | undefined;
}
