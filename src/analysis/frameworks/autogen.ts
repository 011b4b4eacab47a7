// Microsoft's AutoGen. Its agents' names are in the messages' `name`, which the general reading follows.

import { type Framework, helperOpening } from './framework.ts';

const HELPERS = { 'You are in a role play game. The following roles are available': 'Speaker selector' };

export const autogen: Framework = {
  agentOf: ({ system, user }) => helperOpening(system || user, HELPERS),
  transferTarget: ({ result }) => /^Transferred to (\w+), adopting the role of /.exec(result ?? '')?.[1] ?? null,
  // A tool that throws gives only its exception's message, which nothing marks as an error.
  toolErrors: [/^Error: tool '.+' not found in any workbench$/, /^Tool \S+ not found\.$/],
};
