import type { ProxyReplay } from '../../capture/proxy/options.ts';
import { addressOf } from '../../capture/proxy/parent-proxy.ts';
import type { ReplaySession } from './session.ts';

/** Lets the session answer the calls that come to the proxy. */
export function replayForProxy(session: Pick<ReplaySession, 'decide' | 'recording'>): ProxyReplay {
  let addresses: Set<string> | undefined;
  return {
    async decide(request) {
      const decision = await session.decide(request);
      if (decision.action === 'forward')
        return { action: 'forward', edited: decision.edited ? decision.request : undefined };
      return { action: 'serve', served: decision.action === 'serve' ? decision.served : decision.reply };
    },
    hasCallsTo(address) {
      addresses ??= new Set(
        session.recording.exchanges.flatMap(({ url }) => (URL.canParse(url) ? addressOf(new URL(url)) : [])),
      );
      return addresses.has(address);
    },
  };
}
