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
