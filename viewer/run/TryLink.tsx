import type { Call } from '../../src/model/call.ts';
import { t } from '../shared/language.ts';
import { useRun } from './context.ts';

/** Links to the request editor for the first of these calls that can be sent again. */
export function TryLink({ calls, findingId }: { calls: Call[]; findingId?: string }) {
  const { tryHref } = useRun();
  for (const call of calls) {
    const address = tryHref?.(call, findingId);
    if (address)
      return (
        <a class={findingId ? undefined : 'button'} href={address}>
          {findingId ? t('Try a fix', '試試修正') : t('Try again or fork', '再試一次或分支')}
        </a>
      );
  }
  return null;
}
