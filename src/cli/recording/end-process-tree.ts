// Ends a command together with all that it started. A launcher such as npm or a shell does not pass a signal on.
import { type ChildProcess, spawn } from 'node:child_process';

/** How long a command may take to end before it is killed. */
const GRACE_MS = 5000;

/** Windows has no process groups, and would open a new console for a detached command. */
export const HAS_PROCESS_GROUPS = process.platform !== 'win32';

function signalGroup(leader: number, signal: NodeJS.Signals): void {
  try {
    process.kill(-leader, signal);
  } catch {
    // Every process in the group has ended already.
  }
}

/** `child` must have been started with `detached: HAS_PROCESS_GROUPS`, which gives it a group of its own. */
export function endProcessTree(child: ChildProcess): void {
  const { pid } = child;
  if (pid === undefined) return;
  if (HAS_PROCESS_GROUPS) {
    signalGroup(pid, 'SIGTERM');
    setTimeout(signalGroup, GRACE_MS, pid, 'SIGKILL').unref();
  } else {
    spawn('taskkill', ['/pid', String(pid), '/t', '/f'], { stdio: 'ignore' }).on('error', () => child.kill());
  }
}
