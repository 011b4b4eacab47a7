import type { BackgroundHooks } from '../extension/protocol/hooks.ts';
import { lineChatMaker } from './line-chat-maker/background/hooks.ts';

export const BACKGROUND_HOOKS: BackgroundHooks[] = [lineChatMaker];
