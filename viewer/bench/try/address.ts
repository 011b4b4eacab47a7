import type { Call } from '../../../src/model/call.ts';
import { href } from '../../shared/router.ts';

/** The editor opens on a finding, or with the changes of the rerun that it comes `from`. */
export const tryHref = (runId: string, { index }: Call, query?: { finding: string } | { from: string }): string =>
  href('run', runId, 'try', index) + (query ? `?${new URLSearchParams(query)}` : '');
