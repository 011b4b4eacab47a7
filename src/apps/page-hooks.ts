import type { PageHooks } from '../extension/protocol/hooks.ts';
import { lineChatMaker } from './line-chat-maker/extension/page/hooks.ts';

export const PAGE_HOOKS: PageHooks[] = [lineChatMaker];
