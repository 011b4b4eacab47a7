import { useMemo } from 'preact/hooks';
import type { Finding } from '../../../src/analysis/findings/index.ts';
import { rulesBrokenAsRecorded } from '../../../src/experiments/reply-rules.ts';
import type { Call } from '../../../src/model/call.ts';
import type { Run } from '../../../src/model/run.ts';
import { paragraph } from '../../../src/util/text.ts';
import { findingHref } from '../../run/FindingLink.tsx';
import { t, tr } from '../../shared/language.ts';
import { RULE_NOT_TESTABLE } from '../results/outcome.ts';

interface Props {
  run: Run;
  call: Call;
  finding: Finding;
  /** A fork makes a whole run, on which every rule can be tested. */
  isFork: boolean;
}

/**
 * Shows the finding that the user came from. It warns, before any call is paid for, if a rerun cannot test that
 * finding.
 */
export function Advice({ run, call, finding, isFork }: Props) {
  const broken = useMemo(() => rulesBrokenAsRecorded(run, call), [run, call]);
  return (
    <section class={`card finding ${finding.severity} stack tight`}>
      <h3>
        <a href={findingHref(run.recording.id, finding)}>{tr(finding.title)}</a>
      </h3>
      <p>{tr(paragraph([finding.what, finding.why]))}</p>
      <p>
        <strong>{t('Try: ', '建議：')}</strong>
        {tr(finding.advice)}
      </p>
      {!isFork && !broken.includes(finding.rule) && <p class="note warning">{tr(RULE_NOT_TESTABLE)}</p>}
    </section>
  );
}
