import type { CallSite } from '../../model/recording.ts';
import type { Finding } from './index.ts';

/** The line of the user's code that made the first call at fault, where the recording has one. */
export const callSiteOf = ({ calls, atFault = calls }: Finding): CallSite | undefined =>
  atFault.find(({ exchange }) => exchange.stack?.[0])?.exchange.stack?.[0];
