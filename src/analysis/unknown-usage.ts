import type { Call } from '../providers/calls.ts';

/** Whether a model may have spent tokens that the reply does not state. A request that was turned away spent none. */
export const lacksUsage = ({ api, notRead, exchange, reply }: Call): boolean =>
  (api !== null || notRead) && reply.usage === null && exchange.state !== 'pending' && (exchange.status ?? 0) < 400;
