import { tokensOf } from '../providers/calls.ts';
import type { Tokens } from '../providers/types.ts';
import { findingsOf, messageOf } from './findings.ts';
import type { Severity } from './rules/rule.ts';
import type { Run } from './run.ts';
import { judgementsOf, messagesOf, type Unfinished, unfinishedOf } from './run.ts';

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

/** These keys have been there for every run since the first release. */
const RELEASED_ROLES = { writer: 0, critic: 0, executor: 0, art: 0, image: 0 };

export function inspect(run: Run): Inspection {
  const unfinished = unfinishedOf(run).map(({ work, cause, text, call }) => ({
    work,
    cause,
    message: text.en,
    call: call.index,
  }));
  return {
    topic: run.recording.topic,
    roles: { ...RELEASED_ROLES, ...Object.fromEntries(run.roles.map(({ id, calls }) => [id, calls.length])) },
    verdicts: judgementsOf(run).map(({ verdict }) => verdict && { total: verdict.total, pass: verdict.pass }),
    messages: messagesOf(run) ?? 0,
    messagesAfterEachWrite: [],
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
    ...run.profile.inspect?.(run),
  };
}
