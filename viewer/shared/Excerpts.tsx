import type { Excerpt } from '../../src/model/run.ts';
import { tr } from './language.ts';

/** Recorded text that is about to be made public. It is shown whole, and never folded. */
export const Excerpts = ({ excerpts }: { excerpts: Excerpt[] }) =>
  excerpts.map(({ title, lines }) => (
    <div key={title.en} class="note warning stack tight">
      <strong>{tr(title)}</strong>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: A list that scrolls must be reachable by keyboard. */}
      <ul class="excerpt" tabIndex={0} aria-label={tr(title)}>
        {lines.map((line, position) => (
          <li key={position}>{line}</li>
        ))}
      </ul>
    </div>
  ));
