import { APP_ID, APP_URL } from './line-chat-maker/constants.ts';

/** The app that a newcomer is sent to. It stands apart from the list, so that an empty viewer loads no rules. */
export const DEFAULT_APP = { id: APP_ID, url: APP_URL };
