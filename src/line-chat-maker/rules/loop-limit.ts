import { answered } from '../../core/calls.ts';
import { unique } from '../../core/json.ts';
import { say } from '../../core/text.ts';
import type { Step } from '../executor.ts';
import { type Rule, spentOn } from './rule.ts';

const LIMIT_ROW = /^warn\|已達迴圈上限\D*(\d+)/;
/** The app's default and its maximum. */
const USUAL_LIMITS = [30, 60];

const turnsOf = (loop: Step[]) => loop.filter(({ call }) => answered(call)).length;

export const loopLimit: Rule = {
  id: 'loop-limit',
  severity: 'error',
  title: say('The executor ran out of steps', '執行者用完了步數'),
  find({ steps, recording }) {
    const logged = recording.logs.flatMap((row) => LIMIT_ROW.exec(row)?.[1] ?? []).map(Number);
    // Our own log is whole. Another tool's may lack the row, and then the count of steps has to tell.
    const limits = recording.actions.length > 0 && recording.logs.length > 0 ? logged : [...logged, ...USUAL_LIMITS];
    const loops = unique(steps.map(({ loop }) => loop)).map((number) => steps.filter(({ loop }) => loop === number));
    const unfinished = loops.filter((loop) => loop.at(-1)?.tools.length);
    const exact = unfinished.filter((loop) => limits.includes(turnsOf(loop)));
    const stopped =
      exact.length > 0 || logged.length === 0 ? exact : (unfinished.length > 0 ? unfinished : loops).slice(-1);
    return stopped.map((loop) => {
      const spent = spentOn(loop.map(({ call }) => call));
      return {
        what: say(
          `The app stopped the executor at its limit, after ${turnsOf(loop)} steps.`,
          `執行者跑了 ${turnsOf(loop)} 步後，被應用程式的上限擋下。`,
        ),
        why: say(
          'The loop ends only on a reply with no tool call, and each change asks for another review.',
          '迴圈只在回覆不含工具呼叫時結束，而每次修改又會再要求一次自審。',
        ),
        cost: say(`The chat may be unfinished, after ${spent.en}.`, `花了 ${spent.zh}，對話可能還沒做完。`),
        calls: loop.slice(-1).map(({ call }) => call),
      };
    });
  },
};
