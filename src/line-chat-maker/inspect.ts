import { tokensOf } from '../core/calls.ts';
import type { Tokens } from '../core/providers/types.ts';
import { writesOf } from './executor.ts';
import { findingsOf, messageOf } from './findings.ts';
import { ordersPicture } from './pictures.ts';
import { CREW } from './roles.ts';
import type { Severity } from './rules/rule.ts';
import type { Run } from './run.ts';
import { type Unfinished, unfinishedWork } from './unfinished.ts';

/** What `crew-recorder inspect --json` prints. */
export interface Inspection {
  topic: string;
  roles: Record<string, number>;
  verdicts: ({ total: number; pass: boolean } | null)[];
  messages: number;
  messagesAfterEachWrite: number[];
  tokens: Tokens;
  findings: { rule: string; severity: Severity; message: string; call: number | null; calls: number[] }[];
  /** Absent where all that was begun was finished. */
  unfinished?: (Pick<Unfinished, 'work' | 'cause'> & { message: string; call: number })[];
}

export function inspect(run: Run): Inspection {
  const requests = run.roles.map(({ id, calls }) => [
    id,
    (id === 'image' ? calls.filter(ordersPicture) : calls).length,
  ]);
  const unfinished = unfinishedWork(run).map(({ work, cause, text, call }) => ({
    work,
    cause,
    message: text.en,
    call: call.index,
  }));
  return {
    topic: run.recording.topic,
    roles: Object.fromEntries([...CREW.map((role) => [role, 0]), ...requests]),
    verdicts: run.reviews.map(({ verdict }) => verdict && { total: verdict.total, pass: verdict.pass }),
    messages: run.script.messages.length,
    messagesAfterEachWrite: writesOf(run.steps).map(({ tool }) => tool.total),
    tokens: tokensOf(run.calls),
    findings: findingsOf(run).map((finding) => {
      const calls = finding.calls.map(({ index }) => index);
      return {
        rule: finding.rule,
        severity: finding.severity,
        message: messageOf(finding),
        call: calls[0] ?? null,
        calls,
      };
    }),
    ...(unfinished.length > 0 && { unfinished }),
  };
}
