// The app remembers one picture job that can still be recovered. A replayed job would take the place of the user's own.

const APP_KEY = 'lcm-fill-pending';
const SET_ASIDE_KEY = 'crew-recorder-pending-job';

export function setAsidePendingJob(): void {
  if (sessionStorage.getItem(SET_ASIDE_KEY) === null)
    sessionStorage.setItem(SET_ASIDE_KEY, localStorage.getItem(APP_KEY) ?? '');
}

export function giveBackPendingJob(): void {
  const job = sessionStorage.getItem(SET_ASIDE_KEY);
  sessionStorage.removeItem(SET_ASIDE_KEY);
  if (job) localStorage.setItem(APP_KEY, job);
}
