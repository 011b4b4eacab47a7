import { later } from '../../capture/clock.ts';

/** Calls `onLeave` whenever the page may be about to go, and gives the function that tells whether it is going. */
export function watchLeaving(onLeave: () => void): () => boolean {
  let leaving = false;
  const leave = () => {
    leaving = true;
    onLeave();
  };
  const stay = () => {
    leaving = false;
  };
  addEventListener('pagehide', leave);
  addEventListener('pageshow', stay);
  // Firefox may stop a closing tab's scripts before `pagehide`. After this event, though, the page can still stay.
  addEventListener('beforeunload', () => {
    leave();
    later(stay);
  });
  return () => leaving;
}

/** How long after `beforeunload` Firefox may take to cut off the page's fetches, and Chromium to follow that with `pagehide`. */
const CUTTING_MS = 1000;

/**
 * A navigation fails pending fetches with the same error as a broken network: in Firefox as it begins, and in Chromium
 * just before `pagehide`. Call the returned function on such an error, and it tells `judge` whether a navigation caused
 * it. It may have to wait to know, and it never answers if the page closes meanwhile.
 */
export function watchNavigationAborts(): (judge: (wasCut: boolean) => void) => void {
  let [begun, justBegun] = [false, 0];
  addEventListener('beforeunload', () => {
    begun = true;
    justBegun++;
    // The first timer waits out a dialog that asks whether to leave.
    later(() => later(() => justBegun--, CUTTING_MS));
  });
  return (judge) => {
    if (begun && justBegun === 0) later(() => judge(false), CUTTING_MS);
    else judge(begun);
  };
}
