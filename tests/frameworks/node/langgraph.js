import { tool } from '@langchain/core/tools';
import { Annotation, END, START, StateGraph } from '@langchain/langgraph';
import { createReactAgent } from '@langchain/langgraph/prebuilt';
import { createSupervisor } from '@langchain/langgraph-supervisor';
import { createHandoffTool, createSwarm } from '@langchain/langgraph-swarm';
import { ChatOpenAI } from '@langchain/openai';
import { z } from 'zod';
import * as shop from './shop.js';

const scenario = process.argv[2];
const llm = new ChatOpenAI({ model: 'gpt-4o' });
const question = { messages: [{ role: 'user', content: shop.QUESTION }] };

const lookupInvoice = tool(async ({ number }) => shop.findInvoice(number, scenario === 'tool-error'), {
  name: 'lookup_invoice',
  description: 'Fetch an invoice by its number.',
  schema: z.object({ number: z.string() }),
});

async function plan(state) {
  const reply = await llm.invoke(`List the points of a short piece on ${state.topic}.`);
  return { outline: reply.content };
}

async function write(state) {
  const reply = await llm.invoke(`Turn these points into one paragraph:\n${state.outline}`);
  return { text: reply.content };
}

async function nodes() {
  const graph = new StateGraph(Annotation.Root({ topic: Annotation, outline: Annotation, text: Annotation }))
    .addNode('plan', plan)
    .addNode('write', write)
    .addEdge(START, 'plan')
    .addEdge('plan', 'write')
    .addEdge('write', END);
  return await graph.compile().invoke({ topic: 'oolong tea' });
}

async function supervisor() {
  const billing = createReactAgent({ llm, tools: [lookupInvoice], prompt: shop.BILLING, name: 'billing_agent' });
  const shipping = createReactAgent({ llm, tools: [], prompt: shop.SHIPPING, name: 'shipping_agent' });
  const graph = createSupervisor({ agents: [billing, shipping], llm, prompt: shop.TRIAGE });
  return await graph.compile().invoke(question);
}

async function swarm() {
  const [toBilling, toShipping] = ['billing_agent', 'shipping_agent'].map((agentName) =>
    createHandoffTool({ agentName }),
  );
  const billing = createReactAgent({
    llm,
    tools: [lookupInvoice, toShipping],
    prompt: shop.BILLING,
    name: 'billing_agent',
  });
  const shipping = createReactAgent({ llm, tools: [toBilling], prompt: shop.SHIPPING, name: 'shipping_agent' });
  const graph = createSwarm({ agents: [billing, shipping], defaultActiveAgent: 'billing_agent' });
  return await graph.compile().invoke(question);
}

const state = await ({ nodes, loop: swarm }[scenario] ?? supervisor)();
console.log(state.text ?? state.messages.at(-1).content);
