import type { BackgroundHooks } from '../extension/protocol/hooks.ts';
import { lineChatMaker } from './line-chat-maker/extension/background/hooks.ts';

export const BACKGROUND_HOOKS: BackgroundHooks[] = [lineChatMaker];
