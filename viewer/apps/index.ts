// The list of the profiles' views.
import type { Run } from '../../src/model/run.ts';
import type { AppViews } from '../shared/app-views.ts';
import { NO_APP_VIEWS } from '../shared/app-views.ts';
import { lineChatMakerViews } from './line-chat-maker/views.ts';

const VIEWS: Record<string, AppViews> = { 'line-chat-maker': lineChatMakerViews };

export const viewsOf = ({ app }: Run): AppViews => VIEWS[app.id] ?? NO_APP_VIEWS;
