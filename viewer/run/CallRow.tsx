import type { Finding } from '../../src/analysis/findings/index.ts';
import type { Call } from '../../src/model/call.ts';
import { roleOfCall } from '../../src/model/run.ts';
import { count, excerpt, plural } from '../../src/util/text.ts';
import { Tag } from '../shared/components.tsx';
import { duration, joined, withoutMarkup } from '../shared/format.ts';
import { t, tr } from '../shared/language.ts';
import { CallState, callName, purposeOf } from './CallLine.tsx';
import { costLabel } from './Cost.tsx';
import { callHref, useRun } from './context.ts';
import { textFrom } from './notes/source.ts';
import { RoleName } from './RoleName.tsx';
import { tokenLabel } from './usage.ts';

const replyPreview = ({ reply }: Call) =>
  excerpt(reply.error?.message || reply.toolCalls.map(({ name }) => name).join(', ') || withoutMarkup(reply.text), 160);

export function CallRow({ call, findings, isOpen }: { call: Call; findings: Finding[]; isOpen: boolean }) {
  const { id, run } = useRun();
  const role = roleOfCall(run, call);
  const { state, ms } = call.exchange;
  return (
    <>
      <p>
        <a href={callHref(id, call)} aria-current={isOpen || undefined}>
          {callName(call)}
        </a>
        {role && <RoleName role={role} />}
        <CallState call={call} />
        {findings.length > 0 && (
          <span title={findings.map(({ title }) => tr(title)).join('\n')}>
            <Tag tone={findings.some(({ severity }) => severity === 'error') ? 'error' : 'warning'}>
              {t(plural(findings.length, 'finding'), `${count(findings.length)} 項發現`)}
            </Tag>
          </span>
        )}
      </p>
      <p>
        <span class="gist" {...textFrom(call, 'reply')}>
          {joined(purposeOf(call), replyPreview(call))}
        </span>
        <span class="muted">{joined(state !== 'pending' && duration(ms), tokenLabel([call]))}</span>
        <span class="muted cost">{costLabel(run, [call])}</span>
      </p>
    </>
  );
}
