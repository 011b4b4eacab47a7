import { Calls } from './Calls.tsx';
import { CallView } from './CallView.tsx';
import { RunContext, type ShownRun } from './context.ts';

export function RunView({ shown, path: [, item] }: { shown: ShownRun; path: string[] }) {
  const call = shown.run.calls[Number(item)];
  return (
    <RunContext.Provider value={shown}>
      {call ? <CallView key={call.index} call={call} /> : <Calls />}
    </RunContext.Provider>
  );
}
