import { useState } from 'preact/hooks';
import { planSiteBench } from '../../../../../src/apps/line-chat-maker/publishing/site-bench.ts';
import type { JudgeBench } from '../../../../../src/experiments/bench.ts';
import { Dialog } from '../../../../shared/Dialog.tsx';
import { SelectField } from '../../../../shared/Field.tsx';
import { t } from '../../../../shared/language.ts';
import { useAsync } from '../../../../shared/use-async.ts';
import { publishPlan } from './deliver.ts';
import { isReady, PlanView } from './PlanView.tsx';
import { SiteChoice, useSite } from './SiteChoice.tsx';

export function PublishBenchDialog({ bench, onClose }: { bench: JudgeBench; onClose(): void }) {
  const chosen = useSite();
  const { site, asZip } = chosen;
  const [prompt, setPrompt] = useState(String(bench.prompts.length - 1));
  const plan = useAsync(async () => site && planSiteBench(site, bench, Number(prompt)), [site, bench, prompt]);
  return (
    <Dialog
      title={t("Publish as the site's bench", '發布為網站的評測')}
      confirm={asZip ? t('Download zip', '下載 zip') : t('Publish', '發布')}
      ready={isReady(plan)}
      onConfirm={() => plan.value && publishPlan(plan.value, asZip, 'bench')}
      onClose={onClose}
    >
      <SelectField
        label={t('Prompt to publish (the site shows only one)', '要發布的提示（網站只顯示一個）')}
        value={prompt}
        onValue={setPrompt}
        options={bench.prompts.map(({ name }, position) => [String(position), name])}
      />
      <SiteChoice chosen={chosen} />
      {site && <PlanView plan={plan} />}
    </Dialog>
  );
}
