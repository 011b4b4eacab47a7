import { parseJson } from '../core/json.ts';
import { diffBlocks } from '../core/text-diff.ts';
import type { Call } from '../providers/calls.ts';

export interface Difference {
  removed: string;
  added: string;
}

/** JSON on one line would differ as a whole, so it is spread over many. */
const spread = (text: string) =>
  text
    .split('\n')
    .map((line) => (/^[[{]/.test(line) ? (JSON.stringify(parseJson(line), null, 1) ?? line) : line))
    .join('\n');

const asText = ({ request }: Call) =>
  [
    `model: ${request.model}`,
    `tool choice: ${JSON.stringify(request.toolChoice)}`,
    ...request.messages.flatMap(({ role, text, toolCalls }) => [
      `[${role}]`,
      spread(text),
      ...toolCalls.map((call) => `${call.name}\n${spread(call.arguments)}`),
    ]),
    JSON.stringify(request.tools, null, 1),
  ].join('\n');

/** What a request says otherwise than the recorded one. A change in a field that we do not read shows as the raw bodies. */
export function requestDifferences(recorded: Call, sent: Call): Difference[] {
  const changes = (before: string, after: string) => diffBlocks(before, after).filter((block) => 'added' in block);
  const read = changes(asText(recorded), asText(sent));
  const raw = ({ exchange: { req } }: Call) => (typeof req === 'string' ? spread(req) : '');
  return read.length > 0 || recorded.endpoint !== sent.endpoint ? read : changes(raw(recorded), raw(sent));
}
