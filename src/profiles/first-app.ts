import { APP_URL, PROFILE_ID } from './line-chat-maker/app.ts';

/** The app that a newcomer is sent to. It stands apart from the list, so that an empty viewer loads no rules. */
export const FIRST_APP = { id: PROFILE_ID, url: APP_URL };
