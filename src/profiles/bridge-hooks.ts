import type { BridgeHooks } from '../extension/protocol/hooks.ts';
import { lineChatMaker } from './line-chat-maker/bridge/hooks.ts';

export const BRIDGE_HOOKS: BridgeHooks[] = [lineChatMaker];
