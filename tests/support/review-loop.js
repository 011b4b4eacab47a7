// A scripted pipeline: a draft is rejected and rewritten, then handed on cut off to a call that fails.
import { conversation, pipelineRecording, pipelineRun } from './pipelines.js';

export const LOST = ' was waiting for him at the top of the winding stairs with a lantern.';
const KEPT = 'On the ninth night of the storm a stranger rowed ashore. He carried no luggage, and the old keeper';
export const DRAFTS = ['The lighthouse stood on a rock, and nothing ever happened there at all.', KEPT + LOST];
const FEEDBACK = 'Nothing happens in it, so bring in a visitor and some bad weather.';
const PROMPTS = {
  Author: 'Write a short story on the given subject.',
  Editor: 'Judge whether this manuscript deserves publishing.',
  Printer: 'Typeset everything you receive as HTML.',
};

const ask = (role, user, step) => conversation('openai-chat', { system: PROMPTS[role], user }, [step]);

export function reviewLoop() {
  const exchanges = [
    ask('Author', 'The sea', { text: DRAFTS[0] }),
    ask('Editor', DRAFTS[0], { text: FEEDBACK }),
    ask('Author', `The sea\nFeedback: ${FEEDBACK}`, { text: DRAFTS[1] }),
    ask('Editor', DRAFTS[1], { text: 'Accepted.' }),
    ask('Printer', KEPT, { status: 500 }),
  ].flat();
  const names = Object.keys(PROMPTS);
  const roleNames = Object.fromEntries(pipelineRun(exchanges).roles.map(({ nameKey }, at) => [nameKey, names[at]]));
  return pipelineRecording(exchanges, { id: 'loop', roleNames });
}
