import type { Call } from '../../model/call.ts';
import { unique } from '../../util/json.ts';
import { hostOf } from '../../util/urls.ts';

/** The model that answered, then the one asked for. A service that names none, such as a picture job, goes by its host. */
export function namesOf({ request, reply, exchange }: Call): string[] {
  const models = unique([reply.model, request.model].filter(Boolean));
  return models.length > 0 ? models : [hostOf(exchange.url)];
}

/** The first of a model's names that is among `priced`, as it is written there. */
export const findName = (names: string[], priced: string[]): string | undefined =>
  names.flatMap((name) => priced.filter((one) => one.toLowerCase() === name.toLowerCase()))[0];

/** The name under which a call has, or would get, a price of the user's own. */
export const priceNameOf = (call: Call, priced: string[]): string =>
  findName(namesOf(call), priced) ?? namesOf(call)[0] ?? '';
