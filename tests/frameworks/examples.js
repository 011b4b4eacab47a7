// Every example: its program, the environment that it runs in, and the story that each of its scenarios follows.
import {
  APOLOGY,
  agentAsTool,
  askedAgain,
  FACTS,
  PIECE,
  retrieval,
  SUBJECT,
  sequence,
  supervised,
  support,
  throwingTool,
  twoFunctions,
} from './stories.js';

const transferTo = (name) => [`transfer_to_${name.replaceAll(' ', '_')}`, {}];
const SDK_AGENTS = ['Triage Agent', 'Billing Agent', 'Shipping Agent'];

function openAiAgents(transfer) {
  const stories = support(SDK_AGENTS, transfer);
  const asTool = agentAsTool(['Editor', 'Researcher'], ['researcher', { input: SUBJECT }]);
  return { transfer: stories.transfer, 'tool-error': stories.toolError, loop: stories.loop, 'as-tool': asTool };
}

const graph = support(['supervisor', 'billing_agent', 'shipping_agent'], transferTo);
const langGraph = {
  nodes: twoFunctions,
  supervisor: supervised(graph.transfer),
  'tool-error': supervised(graph.toolError),
  loop: graph.loopWithoutTriage,
};

const autogen = support(['triage', 'billing', 'shipping'], transferTo);
const adk = support(['triage_agent', 'billing_agent', 'shipping_agent'], (agent_name) => [
  'transfer_to_agent',
  { agent_name },
]);
const llamaIndex = support(['TriageAgent', 'BillingAgent', 'ShippingAgent'], (to_agent) => [
  'handoff',
  { to_agent, reason: 'This is for your desk.' },
]);

const delegation = agentAsTool(
  ['Crew Manager', 'Tea Researcher'],
  ['delegate_work_to_coworker', { task: SUBJECT, context: 'It is for the newsletter.', coworker: 'Tea Researcher' }],
);
const hierarchical = { ...delegation, agents: { ...delegation.agents, 'Crew Manager': 'You are Crew Manager' } };

const research = agentAsTool(['editor', 'research'], ['research', { subject: SUBJECT }]);

const code = (thought, line) => ({ text: `Thought: ${thought}\n<code>\n${line}\n</code>` });
const finalAnswer = (answer) => ({ tool: ['final_answer', { answer }] });
const managed = agentAsTool(['editor', 'researcher'], null, [
  code('I will have the facts looked up.', `print(researcher(task="${SUBJECT}"))`),
  finalAnswer(FACTS),
  code('I can write the piece now.', `final_answer("${PIECE}")`),
]);

export const EXAMPLES = {
  'agents-py': {
    program: 'python/openai_agents.py',
    environment: 'openai',
    scenarios: openAiAgents((name) => transferTo(name.toLowerCase())),
  },
  'agents-js': { program: 'node/openai-agents.js', scenarios: openAiAgents(transferTo) },
  'langgraph-py': {
    program: 'python/langgraph_graphs.py',
    environment: 'openai',
    scenarios: { ...langGraph, retrieval },
  },
  'langgraph-js': { program: 'node/langgraph.js', scenarios: langGraph },
  'ai-sdk': {
    program: 'node/ai-sdk.js',
    scenarios: {
      chain: twoFunctions,
      'as-tool': research,
      loop: askedAgain(research),
      'tool-error': { ...throwingTool('billing'), isUnnamed: true },
      retrieval,
    },
  },
  crewai: {
    program: 'python/crewai_crews.py',
    environment: 'crewai',
    scenarios: {
      sequential: sequence(['Tea Researcher', 'Newsletter Editor']),
      hierarchical,
      loop: askedAgain(hierarchical),
      'tool-error': throwingTool('Billing Clerk'),
    },
  },
  autogen: {
    program: 'python/autogen_teams.py',
    environment: 'others',
    scenarios: {
      'round-robin': sequence(['researcher', 'editor']),
      swarm: autogen.transfer,
      'tool-error': autogen.toolError,
      loop: autogen.loop,
      'as-tool': agentAsTool(['editor', 'researcher'], ['researcher', { task: SUBJECT }]),
    },
  },
  'pydantic-ai': {
    program: 'python/pydantic_agents.py',
    environment: 'openai',
    scenarios: {
      'as-tool': research,
      loop: askedAgain(research),
      'tool-error': { ...throwingTool('billing'), isUnnamed: true },
    },
  },
  adk: {
    program: 'python/adk_agents.py',
    environment: 'others',
    scenarios: {
      transfer: adk.transfer,
      'tool-error': adk.toolError,
      loop: adk.loop,
      'as-tool': agentAsTool(['editor', 'researcher'], ['researcher', { request: SUBJECT }]),
      sequence: sequence(['researcher', 'editor']),
    },
  },
  llamaindex: {
    program: 'python/llamaindex_workflows.py',
    environment: 'others',
    scenarios: { transfer: llamaIndex.transfer, 'tool-error': llamaIndex.toolError, loop: llamaIndex.loop, retrieval },
  },
  smolagents: {
    program: 'python/smolagents_agents.py',
    environment: 'openai',
    scenarios: {
      'as-tool': managed,
      loop: askedAgain(managed),
      'tool-error': { ...throwingTool('billing', finalAnswer(APOLOGY)), isUnnamed: true },
    },
  },
};
