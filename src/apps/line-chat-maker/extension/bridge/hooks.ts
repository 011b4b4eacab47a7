import type { BridgeHooks } from '../../../../extension/protocol/hooks.ts';
import { APP_ID, isAppBusy, isAppPage, SELECTORS } from '../../constants.ts';
import { AppGuide } from './guide.ts';
import { relay } from './relay.ts';
import { keysInAppSettings } from './settings.ts';

export const lineChatMaker: BridgeHooks = {
  appId: APP_ID,
  isHere: () => isAppPage(document),
  isBusy: () => isAppBusy(document),
  stop: () => document.querySelector<HTMLElement>(SELECTORS.stop)?.click(),
  guideReplay: (link) => new AppGuide(link),
  keys: keysInAppSettings,
  relay,
};
