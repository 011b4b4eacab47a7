import { useMemo } from 'preact/hooks';
import { type Finding, findingsOf } from '../../src/line-chat-maker/findings.ts';
import { unfinishedWork } from '../../src/line-chat-maker/unfinished.ts';
import { t, tr } from '../shared/language.ts';
import { Tag } from '../shared/parts.tsx';
import { href } from '../shared/router.ts';
import { callName } from './CallLine.tsx';
import { callHref, useRun } from './context.ts';
import { UnfinishedNotes } from './Unfinished.tsx';

const MAX_LINKS = 8;
const PICTURE_RULES = ['image-description-lost', 'picture-reused', 'picture-missing', 'art-unparsed', 'body-damaged'];

function FindingView({ finding: { rule, severity, title, what, why, cost, calls } }: { finding: Finding }) {
  const { id, run } = useRun();
  const step = run.steps.findIndex(({ call }) => call === calls[0]);
  return (
    <li class={`card finding ${severity} stack tight`}>
      <div class="row">
        <Tag tone={severity}>{severity === 'error' ? t('Error', '錯誤') : t('Warning', '警告')}</Tag>
        <h3>{tr(title)}</h3>
        <code class="muted">{rule}</code>
      </div>
      <p>{tr(what)}</p>
      <dl class="terms">
        <dt>{t('Why', '原因')}</dt>
        <dd>{tr(why)}</dd>
        <dt>{t('Cost', '代價')}</dt>
        <dd>{tr(cost)}</dd>
      </dl>
      <p class="call-line">
        {rule.startsWith('critic-') && <a href={href('run', id, 'critic')}>{t('See the verdict', '查看判決')}</a>}
        {run.fromApp && PICTURE_RULES.includes(rule) && (
          <a href={href('run', id, 'pictures')}>{t('See the pictures', '查看圖片')}</a>
        )}
        {step >= 0 && (
          <a href={href('run', id, 'executor', step + 1)}>{t(`See step ${step + 1}`, `查看第 ${step + 1} 步`)}</a>
        )}
        {calls.slice(0, MAX_LINKS).map((call) => (
          <a key={call.index} href={callHref(id, call)}>
            {callName(call)}
          </a>
        ))}
        {calls.length > MAX_LINKS && <span class="muted">+{calls.length - MAX_LINKS}</span>}
      </p>
    </li>
  );
}

export function Findings() {
  const { run } = useRun();
  const findings = useMemo(() => findingsOf(run), [run]);
  const unfinished = useMemo(() => unfinishedWork(run), [run]);
  return (
    <section class="stack tight">
      <h2>
        {t('Findings', '發現')} ({findings.length})
      </h2>
      <UnfinishedNotes work={unfinished} />
      {findings.length + unfinished.length === 0 && (
        <p class="note">{t('No rule found a fault in this run.', '所有規則都沒有在這次跑程找到問題。')}</p>
      )}
      <ul class="plain findings">
        {findings.map((finding, position) => (
          <FindingView key={position} finding={finding} />
        ))}
      </ul>
    </section>
  );
}
