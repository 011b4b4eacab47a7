import { BRIDGE_HOOKS } from '../../apps/bridge-hooks.ts';
import type { BridgeHooks } from '../protocol/hooks.ts';
import { frame } from './frame.ts';

/** The known app that this page is. A copy on loopback can be recognised only once it has loaded. */
export const appHere = (): BridgeHooks | undefined =>
  frame ? undefined : BRIDGE_HOOKS.find((hooks) => hooks.isHere());
