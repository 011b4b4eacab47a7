import type { App } from './run.ts';

export const GENERAL_APP_ID = 'general';

/** Stands for the app of any pipeline that has no plug-in. */
export const GENERAL_APP: App = { id: GENERAL_APP_ID };

/** The app of two merged runs. A known app also reads plain calls, so it wins. Null means that the content must tell. */
export function appIdOfMerged(first: string | null = null, second: string | null = null): string | null {
  return [first, second].find((id) => id !== null && id !== GENERAL_APP_ID) ?? (first && second);
}
