import { Agent, run, tool } from '@openai/agents';
import { z } from 'zod';
import * as shop from './shop.js';

const scenario = process.argv[2];
const model = 'gpt-4o';

const lookupInvoice = tool({
  name: 'lookup_invoice',
  description: 'Fetch an invoice by its number.',
  parameters: z.object({ number: z.string() }),
  execute: async ({ number }) => shop.findInvoice(number, scenario === 'tool-error'),
});

async function support() {
  const billing = new Agent({ name: 'Billing Agent', instructions: shop.BILLING, tools: [lookupInvoice], model });
  const shipping = new Agent({ name: 'Shipping Agent', instructions: shop.SHIPPING, handoffs: [billing], model });
  billing.handoffs.push(shipping);
  const triage = Agent.create({
    name: 'Triage Agent',
    instructions: shop.TRIAGE,
    handoffs: [billing, shipping],
    model,
  });
  const result = await run(triage, shop.QUESTION, { stream: true });
  for await (const text of result.toTextStream()) process.stdout.write(text);
  await result.completed;
}

async function newsletter() {
  const researcher = new Agent({ name: 'Researcher', instructions: shop.RESEARCHER, model });
  const research = researcher.asTool({ toolName: 'researcher', toolDescription: 'Looks up facts on a subject.' });
  const editor = new Agent({ name: 'Editor', instructions: shop.EDITOR, tools: [research], model });
  const result = await run(editor, shop.NEWSLETTER);
  console.log(result.finalOutput);
}

await (scenario === 'as-tool' ? newsletter() : support());
