const { setTimeout } = window;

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
    setTimeout(stay);
  });
  return () => leaving;
}
