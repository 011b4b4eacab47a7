import { planSummary } from '../../../../../src/apps/line-chat-maker/publishing/plan-summary.ts';
import type { PublishPlan } from '../../../../../src/apps/line-chat-maker/publishing/site.ts';
import { ErrorMessage, Loading, Tag } from '../../../../shared/components.tsx';
import { Excerpts } from '../../../../shared/Excerpts.tsx';
import { size } from '../../../../shared/format.ts';
import { t, tr } from '../../../../shared/language.ts';
import type { Loaded } from '../../../../shared/use-async.ts';

export const isReady = ({ value, loading }: Loaded<PublishPlan | null>): boolean =>
  !loading && Boolean(value?.changes.length);

export function PlanView({ plan: { value: plan, error, loading } }: { plan: Loaded<PublishPlan | null> }) {
  if (!plan) return loading ? <Loading /> : <ErrorMessage error={error} />;
  const kinds = { add: t('Add', '新增'), replace: t('Replace', '取代'), remove: t('Remove', '移除') };
  return (
    <section class="stack tight" aria-busy={loading}>
      <Excerpts excerpts={plan.excerpts ?? []} />
      <h3>
        {plan.changes.length > 0
          ? t('What will change', '將會變更')
          : t('The site is up to date: nothing would change.', '網站已是最新狀態，不會有任何變更。')}
      </h3>
      <ul class="plain">
        {planSummary(plan).map((change) => (
          <li key={change.en}>{tr(change)}</li>
        ))}
      </ul>
      <ul class="plain">
        {plan.changes.map(({ path, kind, content }) => (
          <li key={path}>
            <Tag tone={kind === 'add' ? 'good' : 'warning'}>{kinds[kind]}</Tag> <code>{path}</code>{' '}
            <span class="muted">{content && size(content.length)}</span>
          </li>
        ))}
      </ul>
      {plan.warnings.map((warning) => (
        <p key={warning.en} class="note warning">
          {tr(warning)}
        </p>
      ))}
    </section>
  );
}
