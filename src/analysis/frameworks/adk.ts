// Google's Agent Development Kit.

import { between, type Framework, stringArgument } from './framework.ts';

export const adk: Framework = {
  agentOf({ system }) {
    const name = between(system, 'You are an agent. Your internal name is "', '"');
    return name ? { name } : null;
  },
  transferTarget: (tool) => (tool.name === 'transfer_to_agent' ? stringArgument(tool, 'agent_name') : null),
  repliesIn(message) {
    if (!message.startsWith('For context:')) return [];
    const [, ...parts] = message.split(/\[(\w+)\] (said:|called tool|`\w+` tool returned)/);
    return parts.flatMap((author, at) => {
      if (at % 3 !== 0 || parts[at + 1] !== 'said:') return [];
      const said = parts[at + 2] ?? '';
      return { author, text: between(said, '<<<BEGIN_QUOTED_AGENT_CONTENT>>>', '<<<END_QUOTED') ?? said };
    });
  },
  toolErrors: [
    /^\{\s*"response_type":\s*"ERROR_HANDLED_BY_REFLECT_AND_RETRY_PLUGIN".*?"error_details":\s*"(?<reason>.*?)",/,
  ],
  formatExample: /^(?:You have a list of other agents to transfer to|Agent description):/gm,
};
