import type { ProxyReplay } from '../../capture/proxy/options.ts';
import { addressOf } from '../../capture/proxy/parent-proxy.ts';
import { responseOf } from '../../node/response.ts';
import { type ProxyOptions, type RunningProxy, startProxy } from '../proxy/server.ts';
import type { ReplaySession } from './session.ts';

/** Answers the calls that come to the proxy. */
export const answerProxy = (session: ReplaySession, listener: ProxyOptions['listener']): Promise<RunningProxy> =>
  startProxy({
    env: process.env,
    listener,
    async answer(request) {
      const decision = await session.decide(request);
      if (decision.action === 'forward') return null;
      return responseOf(decision.action === 'serve' ? decision.served : decision.reply, request.url);
    },
  });

/** Lets the session answer the calls that come to the proxy. */
export function replayForProxy(session: ReplaySession): ProxyReplay {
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
