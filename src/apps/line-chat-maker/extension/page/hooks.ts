import type { PageHooks } from '../../../../extension/protocol/hooks.ts';
import { appEndpointOf, CHAT_EVENT, isAppPage } from '../../constants.ts';
import { Actions } from './actions.ts';
import { EmbedTaker } from './embed.ts';
import { divertPendingJob } from './pending-job.ts';
import { AppReplay, shareChat } from './replay.ts';
import { watchChat } from './snapshots.ts';
import { AppTraffic } from './traffic.ts';

export const lineChatMaker: PageHooks = {
  isHere: () => isAppPage(document),
  attach(link) {
    const actions = new Actions(link);
    const traffic = new AppTraffic(link, actions);
    const embeds = new EmbedTaker();
    const replay = new AppReplay();
    divertPendingJob();
    return {
      watch() {
        addEventListener(
          CHAT_EVENT,
          (event) => (link.mode === 'replay' || link.mode === 'live') && shareChat(event as MouseEvent),
        );
        actions.watchApp();
        watchChat(link, actions, embeds);
      },
      takerOf: (request) => traffic.takerOf(request),
      isAiCall: ({ method, url }) => appEndpointOf(method, url) !== null,
      interceptOwn: (send) => embeds.intercept(send),
      replay: (request, ask) => replay.intercept(request, ask, link.isRecording),
    };
  },
};
