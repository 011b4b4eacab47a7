import type { PageHooks } from '../../../extension/protocol/hooks.ts';
import { appEndpointOf, isAppPage } from '../app.ts';
import { Actions } from './actions.ts';
import { EmbedTaker } from './embed.ts';
import { AppReplay, prepareApp } from './replay.ts';
import { watchChat } from './snapshots.ts';
import { Traffic } from './traffic.ts';

export const lineChatMaker: PageHooks = {
  isHere: () => isAppPage(document),
  attach(link) {
    const actions = new Actions(link);
    const traffic = new Traffic(link, actions);
    const embeds = new EmbedTaker();
    const replay = new AppReplay();
    return {
      watch() {
        actions.watchApp();
        watchChat(link, actions, embeds);
      },
      takerOf: (request) => traffic.takerOf(request),
      isAiCall: ({ method, url }) => appEndpointOf(method, url) !== null,
      interceptOwn: (send) => embeds.intercept(send),
      prepareReplay: prepareApp,
      replay: (request, ask) => replay.intercept(request, ask),
    };
  },
};
