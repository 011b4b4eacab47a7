import { tokensOf } from '../core/calls.ts';
import { count, excerpt, plural } from '../core/text.ts';
import type { Run } from '../line-chat-maker/run.ts';

export function summaryLines(run: Run): string[] {
  const { input, output } = tokensOf(run.calls);
  const roles = run.roles.map(({ name, calls, ms, tokens, models }) =>
    [
      name.en.padEnd(14),
      plural(calls.length, 'call').padStart(9),
      `${(ms / 1000).toFixed(1)} s`.padStart(9),
      plural(tokens.input + tokens.output, 'token').padStart(16),
      models.join(', '),
    ]
      .join('  ')
      .trimEnd(),
  );
  return [
    `Topic: ${excerpt(run.recording.topic, 200)}`,
    ...roles.map((line) => `  ${line}`),
    `Tokens: ${count(input)} in, ${count(output)} out`,
    ...(run.fromApp ? [`Messages: ${run.script.messages.length}`] : []),
  ];
}
