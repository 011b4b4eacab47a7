import { type Action, newAction, type Recording } from '../../../model/recording.ts';
import { userText } from '../../../providers/calls.ts';
import { actionStartedBy } from '../constants.ts';
import { FINE_TUNE_MARKER, screenplayGivenTo } from './executor/steps.ts';
import type { AppRun } from './run.ts';

/** The action that each of these calls opens, by the call's index. */
function openings({ writings, steps, pictures }: AppRun): Map<number | undefined, Action> {
  const loops = steps.filter((step, position) => step.loop !== steps[position - 1]?.loop).map(({ call }) => call);
  return new Map([
    ...writings.map(
      ({ drafts, adopted }) =>
        [drafts[0]?.call.index, newAction({ kind: 'write', outputText: adopted?.text ?? '' })] as const,
    ),
    ...loops.map((call) => {
      const kind = userText(call).includes(FINE_TUNE_MARKER) ? 'fine-tune' : 'build';
      return [call.index, newAction({ kind, outputText: screenplayGivenTo(call) ?? '' })] as const;
    }),
    ...pictures.batches.map(({ art }) => [art?.index, newAction({ kind: 'pictures' })] as const),
    ...pictures.regenerations.map(({ call }) => [call?.index, newAction({ kind: 'regenerate' })] as const),
  ]);
}

/** The recording with its actions, worked out from the calls where another tool made it. */
export function withActions(run: AppRun): Recording {
  const { recording } = run;
  if (recording.actions.length > 0) return recording;
  const opened = openings(run);
  const actions: Action[] = [];
  const exchanges = recording.exchanges.map((exchange, index) => {
    const action = opened.get(index);
    if (action) actions.push({ ...action, at: exchange.at });
    return { ...exchange, action: Math.max(0, actions.length - 1) };
  });
  if (actions.length === 0) actions.push(newAction({ kind: 'calls' }));
  // The app keeps only its last rows, so they are matched to the actions from the end.
  let owner = actions.length - 1;
  for (const row of recording.logs.toReversed()) {
    const action = actions[owner];
    if (action) action.logRows++;
    if (actionStartedBy(row) && owner > 0) owner--;
  }
  return { ...recording, actions, exchanges };
}
