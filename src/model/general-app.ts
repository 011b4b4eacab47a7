/** The profile of any pipeline that has none of its own. */
export const GENERAL_APP_ID = 'general';

/** An app's profile also reads plain calls, so it wins. A run that names none may yet be an app's. */
export function appIdOfMerged(first: string | null = null, second: string | null = null): string | null {
  return [first, second].find((id) => id !== null && id !== GENERAL_APP_ID) ?? (first && second);
}
