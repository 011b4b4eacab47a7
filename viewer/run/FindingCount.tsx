import { findingsOf, hintsOf } from '../../src/analysis/findings/index.ts';
import type { Run } from '../../src/model/run.ts';
import { plural } from '../../src/util/text.ts';
import { t } from '../shared/language.ts';
import { FindingAnchor } from './FindingLink.tsx';

/** For a run's header. On a small screen the findings themselves are far below it. */
export function FindingCount({ id, run }: { id: string; run: Run }) {
  const kinds = [
    ['error', '個錯誤'],
    ['warning', '個警告'],
  ] as const;
  const hints = hintsOf(run);
  return (
    <span class="finding-count">
      {kinds.map(([severity, zh]) => {
        const found = findingsOf(run).filter((finding) => finding.severity === severity);
        return (
          found[0] && (
            <FindingAnchor key={severity} runId={id} finding={found[0]} class={`tag ${severity}`}>
              {t(plural(found.length, severity), `${found.length} ${zh}`)}
            </FindingAnchor>
          )
        );
      })}
      {hints[0] && (
        <FindingAnchor runId={id} finding={hints[0]} class="tag">
          {t(plural(hints.length, 'hint'), `${hints.length} 條線索`)}
        </FindingAnchor>
      )}
    </span>
  );
}
