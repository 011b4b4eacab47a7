// Agno's teams.

import { between, type Framework, stringArgument } from './framework.ts';

export const agno: Framework = {
  agentOf({ system }) {
    const name = /^- Your name is: (.+)\.$/m.exec(system)?.[1];
    return name ? { name } : null;
  },
  delegateOf: (tool) => (/^\w+_task_to_member$/.test(tool.name) ? stringArgument(tool, 'member_id') : null),
  // A task that goes to all members comes back as one result, with each answer after its member's name.
  repliesIn(message) {
    if (!message.startsWith('Agent ')) return [];
    const [, ...parts] = message.split(/Agent ([^:\n]{1,60}): /);
    return parts.flatMap((author, at) => (at % 2 === 0 ? { author, text: parts[at + 1] ?? '' } : []));
  },
  contextIn(message) {
    const references = between(message, '<references>\n', '</references>');
    return references ? { query: message.split('\n\n', 1)[0] ?? '', passages: [references] } : null;
  },
};
