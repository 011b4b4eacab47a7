import { openai } from '@ai-sdk/openai';
import { cosineSimilarity, embed, embedMany, generateText, stepCountIs, streamText, ToolLoopAgent, tool } from 'ai';
import { z } from 'zod';
import * as shop from './shop.js';

const model = openai('gpt-4o');

async function ask(prompt) {
  const { text } = await generateText({ model, prompt });
  return text;
}

async function plan(topic) {
  return await ask(`List the points of a short piece on ${topic}.`);
}

async function write(outline) {
  return await ask(`Turn these points into one paragraph:\n${outline}`);
}

async function chain() {
  return await write(await plan('oolong tea'));
}

async function newsletter() {
  const researcher = new ToolLoopAgent({ model, instructions: shop.RESEARCHER });
  const research = tool({
    description: 'Looks up facts on a subject.',
    inputSchema: z.object({ subject: z.string() }),
    execute: async ({ subject }) => (await researcher.generate({ prompt: subject })).text,
  });
  const editor = new ToolLoopAgent({ model, instructions: shop.EDITOR, tools: { research } });
  return (await editor.generate({ prompt: shop.NEWSLETTER })).text;
}

async function billing() {
  const lookupInvoice = tool({
    description: 'Fetch an invoice by its number.',
    inputSchema: z.object({ number: z.string() }),
    execute: async ({ number }) => shop.findInvoice(number, true),
  });
  const tools = { lookup_invoice: lookupInvoice };
  return await streamText({ model, system: shop.BILLING, prompt: shop.QUESTION, tools, stopWhen: stepCountIs(3) }).text;
}

async function answer() {
  const embedder = openai.embedding('text-embedding-3-small');
  const { embeddings } = await embedMany({ model: embedder, values: shop.POLICIES });
  const { embedding } = await embed({ model: embedder, value: shop.POLICY_QUESTION });
  const scores = embeddings.map((one) => cosineSimilarity(one, embedding));
  const passage = shop.POLICIES[scores.indexOf(Math.max(...scores))];
  const system = `${passage}\n\nAnswer from the text above alone.`;
  return (await generateText({ model, system, prompt: shop.POLICY_QUESTION })).text;
}

const scenarios = { chain, 'as-tool': newsletter, loop: newsletter, 'tool-error': billing, retrieval: answer };
console.log(await scenarios[process.argv[2]]());
