import type { Call } from '../../../src/model/call.ts';
import { href } from '../../shared/router.ts';

/** The editor's address. It can name a finding, or the earlier rerun to take changes `from`. */
export const tryHref = (runId: string, { index }: Call, query?: { finding: string } | { from: string }): string =>
  href('run', runId, 'try', index) + (query ? `?${new URLSearchParams(query)}` : '');
