// What the scripted provider answers, and so what is true of each recording.
//
// A story has `agents`, each with a phrase that only its own requests hold, and `steps`, one for each call. A step says
// a `text` or calls a `tool`. Its `from` names the earlier steps that handed it work, each with the kind of hand-off.
// With `isUnnamed`, a word of the traffic is an agent's name only by chance.
import * as shop from './node/shop.js';

export const FACTS =
  'Oolong is withered in the sun before it is bruised. Its leaves are oxidised between 8 and 85 percent. Dong Ding is roasted over charcoal in Nantou.';
export const PIECE =
  'This week we pour a tea that stands between green and black. Growers let the sun soften each leaf, stop the browning at just the right hour, and finish the best lots above glowing embers.';
export const SUBJECT = 'How oolong tea is made, from the field to the roasting room';
const OUTLINE = '1. Where oolong stands among teas\n2. Withering and bruising the leaves\n3. Roasting over charcoal';
const REFUND = 'You were charged on both 3 and 4 May, so I have refunded the second 36 dollars. Kind regards.';
export const APOLOGY = 'I cannot open your invoice just now. Please write again in an hour. Kind regards.';
const LOOKUP = ['lookup_invoice', { number: '1042' }];

/** `transfer(name)` gives the tool call that passes the conversation to that agent. */
export function support([triage, billing, shipping], transfer) {
  const agents = { [triage]: shop.TRIAGE, [billing]: shop.BILLING, [shipping]: shop.SHIPPING };
  const opening = { agent: triage, tool: transfer(billing) };
  const lookup = { agent: billing, tool: LOOKUP, from: { 0: 'transfer' } };
  const bounce = (at, first) => {
    const [agent, other] = (at - first) % 2 ? [shipping, billing] : [billing, shipping];
    const from = at > 0 ? { [at - 1]: 'transfer' } : {};
    return at - first < 6 ? { agent, tool: transfer(other), from } : { agent, text: APOLOGY, from };
  };
  const loop = (before) => ({
    agents,
    steps: [...before, ...Array.from({ length: 7 }, (_, at) => bounce(at + before.length, before.length))],
    findings: ['handoff-loop'],
  });
  return {
    transfer: { agents, steps: [opening, lookup, { agent: billing, text: REFUND }] },
    toolError: { agents, steps: [opening, { ...lookup, throws: true }, { agent: billing, text: APOLOGY }] },
    loop: loop([opening]),
    loopWithoutTriage: loop([]),
  };
}

/** A supervisor gets the conversation back from its worker, and has the last word. */
export const supervised = (story) => ({
  ...story,
  steps: [
    ...story.steps,
    { agent: 'supervisor', text: 'Our billing desk has answered above. Anything else?', from: { 2: 'transfer' } },
  ],
});

export const throwingTool = (agent, answer = { text: APOLOGY }) => ({
  agents: { [agent]: shop.BILLING },
  steps: [
    { agent, tool: LOOKUP, throws: true },
    { agent, ...answer },
  ],
});

/** `replies` replaces the three steps' own, for a framework that has another way to call an agent or to end. */
export const agentAsTool = ([editor, researcher], tool, replies = [{ tool }, { text: FACTS }, { text: PIECE }]) => ({
  agents: { [editor]: shop.EDITOR, [researcher]: shop.RESEARCHER },
  steps: [
    { agent: editor, ...replies[0], hands: SUBJECT },
    { agent: researcher, ...replies[1], hands: FACTS, from: { 0: 'text' } },
    { agent: editor, ...replies[2], from: { 1: 'text' } },
  ],
  nested: { [researcher]: editor },
});

/** The loop of a framework that has no transfers: an agent gives another the same task three times, for the same answer. */
export function askedAgain({ steps: [ask, answer, end], ...story }) {
  const after = (at) => (at > 0 ? { [at - 1]: 'text' } : {});
  const steps = [ask, answer, ask, answer, ask, answer, end].map((step, at) => ({ ...step, from: after(at) }));
  return { ...story, steps, findings: ['tool-call-repeated'] };
}

export const sequence = ([researcher, editor]) => ({
  agents: { [researcher]: shop.RESEARCHER, [editor]: shop.EDITOR },
  steps: [
    { agent: researcher, text: FACTS },
    { agent: editor, text: PIECE, from: { 0: 'text' } },
  ],
});

/** Two functions with no system prompt. */
export const twoFunctions = {
  agents: { plan: 'List the points', write: 'Turn these points' },
  steps: [
    { agent: 'plan', text: OUTLINE },
    { agent: 'write', text: PIECE, from: { 0: 'text' } },
  ],
};

export const retrieval = {
  agents: { answer: shop.POLICY_QUESTION },
  isUnnamed: true,
  steps: [{ agent: 'answer', text: 'You have 30 days from the day that it arrives.' }],
  retrieved: { query: shop.POLICY_QUESTION, passages: [shop.POLICIES[0]] },
};
