// Each open viewer holds its own unfinished forms, so each listens from its start for the store being wiped.
const otherViewers = new BroadcastChannel('crew-recorder-wiped');

async function clearForms(): Promise<void> {
  (await import('../../bench/draft.ts')).clearDraft();
  sessionStorage.clear();
}

export const clearFormsOnWipe = (): void => otherViewers.addEventListener('message', clearForms);

export async function clearFormsEverywhere(): Promise<void> {
  await clearForms();
  otherViewers.postMessage(null);
}
