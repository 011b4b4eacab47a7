import type { BridgeHooks } from '../extension/protocol/hooks.ts';
import { lineChatMaker } from './line-chat-maker/extension/bridge/hooks.ts';

export const BRIDGE_HOOKS: BridgeHooks[] = [lineChatMaker];
