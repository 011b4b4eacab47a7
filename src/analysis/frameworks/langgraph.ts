// LangGraph's supervisor and swarm, in Python and JavaScript.

import { between, type Framework } from './framework.ts';

export const langgraph: Framework = {
  transferTarget({ name, result }) {
    const confirmed = /^Successfully transferred (?:back )?to (.+)$/.exec(result ?? '')?.[1];
    return confirmed ?? /^transfer_back_to_(.+)$/.exec(name)?.[1] ?? null;
  },
  // For a provider whose messages have no name, the supervisor writes it into the text.
  repliesIn(message) {
    if (!message.startsWith('<name>')) return [];
    const [author, text] = [between(message, '<name>', '</name>'), between(message, '<content>', '</content>')];
    return author && text ? [{ author, text }] : [];
  },
  toolErrors: [
    /\n Please fix (?:your mistakes|the error and try again)\.$/,
    /^Error: \S+ is not a valid tool, try one of \[/,
    /^Tool '.+' failed after \d+ attempts? with /,
  ],
};
