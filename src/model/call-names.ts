// A call's number is its index in the recording, so that it is the same on screen, in JSON and in `--call N`.

import { say, type Text } from '../util/text.ts';
import type { Call, Endpoint } from './call.ts';

const POLL = say('Poll', '輪詢');

/** These requests are recorded but not counted as calls, so they are named by their kind. */
const OTHER_REQUESTS: Partial<Record<Endpoint, Text>> = {
  'job-poll': POLL,
  'reply-poll': POLL,
  'job-file': say('Download', '下載'),
  allowance: say('Allowance check', '額度查詢'),
};

export const callLabel = ({ index, endpoint = 'chat' }: Pick<Call, 'index'> & { endpoint?: Endpoint }): Text =>
  OTHER_REQUESTS[endpoint] ?? say(`Call ${index}`, `呼叫 ${index}`);

/** The same names for a line of terminal output, such as "call 3, 4, download". */
export function callListText(calls: Call[]): string {
  const numbers = calls.filter(({ endpoint }) => !OTHER_REQUESTS[endpoint]).map(({ index }) => index);
  const others = calls.flatMap(({ endpoint }) => OTHER_REQUESTS[endpoint]?.en.toLowerCase() ?? []);
  return [...(numbers.length > 0 ? [`call ${numbers.join(', ')}`] : []), ...new Set(others)].join(', ');
}
