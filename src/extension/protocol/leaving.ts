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
 * A navigation cuts off fetches with the very error that a broken network gives: Firefox as it begins, Chromium just
 * before `pagehide`. The function that this gives is called on such an error, and calls `judge` with whether it was the
 * navigation's doing. Where only time can tell, it calls late, and not at all if the page goes meanwhile.
 */
export function watchCutting(): (judge: (wasCut: boolean) => void) => void {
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
