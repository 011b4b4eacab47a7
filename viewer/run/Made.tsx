import type { ComponentChildren, RenderableProps } from 'preact';
import { t } from '../shared/language.ts';

/** The overview's frame for what a run made. */
export const ResultCard = ({ link, children }: RenderableProps<{ link?: ComponentChildren }>) => (
  <section class="card made">
    <div class="card-head">
      <h2>{t('What was made', '做出了什麼')}</h2>
      {link}
    </div>
    {children}
  </section>
);
