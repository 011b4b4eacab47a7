import type { TokenUse } from '../../src/analysis/tokens/usage.ts';
import { highlightsOf } from '../../src/analysis/tokens/wording.ts';
import { tr } from '../shared/language.ts';

export function TokenHighlights({ use }: { use: TokenUse }) {
  const highlights = highlightsOf(use);
  if (highlights.length === 0) return null;
  return (
    <ul class="plain token-highlights">
      {highlights.map(({ share, what, detail }) => (
        <li key={what.en}>
          <p>
            <strong>{share}</strong> {tr(what)}
          </p>
          <p class="muted">{tr(detail)}</p>
        </li>
      ))}
    </ul>
  );
}
