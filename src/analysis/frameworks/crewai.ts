// CrewAI.

import { between, type Framework, helperOpening, stringArgument } from './framework.ts';

/** The calls that CrewAI makes for itself, by how their system prompts open. */
const HELPERS = {
  'You are a strategic planning assistant. Create ': 'Planner',
  'You are a Planning Agent observing execution progress': 'Plan observer',
  'You are refining upcoming plan steps': 'Plan refiner',
  'You are a precise assistant that creates structured summaries of agent': 'History summariser',
  'You extract discrete, reusable memory statements': 'Memory extractor',
  'You analyze content to be stored in a hierarchical memory': 'Memory filer',
  'You analyze a query for searching memory': 'Memory search',
  'You are comparing new content against existing memories': 'Memory consolidator',
  'Your goal is to rewrite the user query so that it is optimized for retrieval': 'Query rewriter',
};

/** These are built from the same template as the user's agents. */
const HELPER_AGENTS = ['Guardrail Agent', 'Task Execution Planner', 'Task Execution Evaluator'];

/** The role ends at the first full stop, unless that closes an opening abbreviation such as "Sr.". */
const ROLE = /^You are ((?:[A-Z][a-z]\. )?.{1,200}?)\s*\.\s/s;
const GOAL = /\nYour personal goal is: |\n\nYou are executing (?:a|ONE) specific step in a /;

const CONTEXT_OPENING = "This is the context you're working with:\n";
const CONTEXT_CLOSING = /\n+(?:Begin! )?This is VERY important to you|\n+Provide your complete response:|\n+# Memories/;
const BETWEEN_OUTPUTS = '\n\n----------\n\n';

export const crewai: Framework = {
  agentOf({ system, user }) {
    // For a model that takes no system prompt, the template opens the user's message.
    const prompt = system || user;
    const name = ROLE.exec(prompt)?.[1];
    if (name && prompt.includes('. You have completed a multi-step task.')) return { name: `${name} (synthesis)` };
    if (!name || !GOAL.test(prompt)) return helperOpening(system, HELPERS);
    return HELPER_AGENTS.includes(name) ? { name, isHelper: true } : { name };
  },
  delegateOf: (tool) => (/to[ _]coworker$/i.test(tool.name) ? stringArgument(tool, 'coworker') : null),
  repliesIn(message) {
    const step = between(message, '## Current Step\n', '\n\n');
    if (step) return [{ text: step }];
    const [context] = message.split(CONTEXT_OPENING, 2)[1]?.split(CONTEXT_CLOSING, 1) ?? [];
    return context?.split(BETWEEN_OUTPUTS).map((text) => ({ text })) ?? [];
  },
  contextIn(message) {
    if (!message.includes('Current Task: ')) return null;
    const [knowledge] = message.split('Additional Information: ', 2)[1]?.split(CONTEXT_CLOSING, 1) ?? [];
    return knowledge ? { query: '', passages: [knowledge] } : null;
  },
  toolErrors: [
    /^(?:Observation:\s*)?Error executing (?:tool\b|task with agent ')/,
    /^(?:Observation:\s*)?I encountered an error(?::| while trying to use the tool\.)/,
    /^(?:Observation:\s*)?Error: the Action Input is not a valid key, value dictionary\./,
    /^(?:Observation:\s*)?You tried to use the tool .+, but it doesn't exist\./,
    /^Tool not found$/,
  ],
};
