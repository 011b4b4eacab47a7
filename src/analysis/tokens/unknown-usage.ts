import type { Call } from '../../model/call.ts';

/** Whether a model may have spent tokens that the reply does not state. A request that was turned away spent none. */
export const lacksUsage = ({ api, notRead, exchange, reply }: Call): boolean =>
  (api !== null || notRead) && reply.usage === null && exchange.state !== 'pending' && (exchange.status ?? 0) < 400;

/** Whether a reply broke off after it had stated some usage, so that more may have been spent. */
export const hasPartialUsage = ({ api, exchange, reply }: Call): boolean =>
  api !== null &&
  reply.usage !== null &&
  !reply.finishReason &&
  (exchange.state !== 'done' || reply.endedEarly === true);
