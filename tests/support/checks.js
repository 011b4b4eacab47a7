// A scripted pipeline with a judge, for the user's own checks.
import { chat } from './runs.js';

const ask = (system) => (text, content, more) =>
  chat(
    {
      messages: [
        { role: 'system', content: system },
        { role: 'user', content: text },
      ],
    },
    { content },
    more,
  );

export const write = ask('You are in a newsroom. WRITER: write one paragraph on the subject.');
export const judge = ask('You are in a newsroom. JUDGE: mark the paragraph for accuracy.');
export const translate = ask('You are in a newsroom. TRANSLATOR: put the paragraph into French.');

export const DRAFT = 'The harbour bridge reopened on Monday after eleven months of repairs to its northern cables.';
export const BETTER = 'Engineers finished replacing corroded steel this week, so ferries lose their crowds at last.';
export const REASON = 'Nobody is quoted and the price of the work is missing entirely.';
export const REJECT = JSON.stringify({ score: 2, verdict: 'revise', reason: REASON });
export const ACCEPT = JSON.stringify({ score: 5, verdict: 'accept', reason: 'Good.' });

export const JUDGE = { promptContains: 'JUDGE', name: 'Editor', passWhen: 'verdict=accept' };

/** The draft is rejected, and translated all the same. */
export const IGNORED = [write('bridges', DRAFT), judge(DRAFT, REJECT), translate(DRAFT, 'Le pont a rouvert.')];
