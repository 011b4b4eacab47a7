import * as v from 'valibot';
import { keysInRequest } from '../../masking/key-mask.ts';
import { MAX_CALLS } from '../../util/limits.ts';
import { nameOfEvent } from '../protocol/event-name.ts';
import { pageEventSchema } from '../protocol/events.ts';
import { appHere } from './app.ts';
import type { Outbox } from './outbox.ts';
import { reportLoss, reportTrouble } from './trouble.ts';

const MAX_EVENTS = MAX_CALLS * 10;

/** Returns the function that takes in whatever the page's world sends. */
export function intakeFor(outbox: Outbox): (message: unknown) => void {
  let [events, calls] = [0, 0];
  return (message) => {
    const parsed = v.safeParse(pageEventSchema, message);
    if (!parsed.success) return reportLoss([nameOfEvent(message)]);
    const event = parsed.output;
    if (++events > MAX_EVENTS || (event.type === 'call-start' && ++calls > MAX_CALLS)) {
      reportTrouble('overflow');
      return;
    }
    if (event.type === 'call-start') outbox.learnKeys(keysInRequest(event.url, event.headers, event.body));
    if (event.type === 'call-request') outbox.learnKeys(keysInRequest('', [], event.body));
    outbox.learnKeys(appHere()?.keys() ?? []);
    outbox.add(event);
  };
}
