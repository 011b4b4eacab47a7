import { spentBy, tokenUseOf } from '../../analysis/tokens/usage.ts';
import { highlightsOf, shareOf } from '../../analysis/tokens/wording.ts';
import type { Run } from '../../model/run.ts';
import { count } from '../../util/text.ts';

/** The highlights of token use, which are printed under the summary's total. */
export function tokenLines(run: Run): string[] {
  const use = tokenUseOf(run);
  const cached = use.total.tokens?.cached ?? 0;
  return [
    ...highlightsOf(use).map(({ share, what, detail }) => `  ${share} ${what.en}. ${detail.en}`),
    ...(cached > 0
      ? [`  ${shareOf(cached, spentBy(use.total))} came from the provider's cache (${count(cached)}).`]
      : []),
  ];
}
