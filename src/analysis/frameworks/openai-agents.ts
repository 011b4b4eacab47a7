// OpenAI's Agents SDK, in Python and JavaScript. Other frameworks have taken over its name for a transfer tool.

import { asObject, asString, parseJson } from '../../util/json.ts';
import type { Framework } from './framework.ts';

export const openaiAgents: Framework = {
  transferTarget({ name, result }) {
    const confirmed = result?.startsWith('{"assistant"') && asString(asObject(parseJson(result)).assistant);
    // Its first releases print a Python dictionary.
    const printed = /^\{'assistant': '(.+)'\}$/.exec(result ?? '')?.[1];
    return confirmed || (printed ?? /^transfer_to_(.+)$/.exec(name)?.[1] ?? null);
  },
  toolErrors: [
    /^An error occurred while (?:running the tool|parsing tool arguments)\./,
    /^Tool '.+' timed out after [\d.]+ seconds\.$/,
  ],
};
