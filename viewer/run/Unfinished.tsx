import type { Unfinished } from '../../src/model/run.ts';
import { tr } from '../shared/language.ts';
import { callName } from './CallLine.tsx';
import { callHref, useRun } from './context.ts';

export function UnfinishedNotes({ work }: { work: Unfinished[] }) {
  const { id } = useRun();
  return (
    <>
      {work.map(({ text, call }) => (
        <p key={call.index} class="note warning unfinished">
          {tr(text)} <a href={callHref(id, call)}>{callName(call)}</a>
        </p>
      ))}
    </>
  );
}
