// Each viewer tab holds its own unsaved forms, so each must hear when "Delete everything" runs in another.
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
