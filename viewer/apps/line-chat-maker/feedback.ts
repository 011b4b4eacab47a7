import type { Verdict } from '../../../src/analysis/verdicts/read-verdict.ts';

/** A critic can give its points as a list, or escape its line breaks twice. */
export function feedbackAsMarkdown({ feedback, written }: Pick<Verdict, 'feedback' | 'written'>): string {
  const points = [written.feedback].flat();
  if (!points.every((point) => typeof point === 'string')) return `\`\`\`\n${feedback}\n\`\`\``;
  return points.join('\n\n').replace(/(?:\\r)?\\n/g, '\n');
}
