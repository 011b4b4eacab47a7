import { responseOf } from '../../node/response.ts';
import { type ProxyOptions, type RunningProxy, startProxy } from '../proxy/server.ts';
import type { ReplaySession } from './session.ts';

/** Answers the calls that come to the proxy. */
export const answerProxy = (session: ReplaySession, listener: ProxyOptions['listener']): Promise<RunningProxy> =>
  startProxy({
    env: process.env,
    listener,
    async answer(request) {
      const outcome = session.answer(request);
      return outcome.kind === 'live' ? null : responseOf(outcome, request.url);
    },
  });
