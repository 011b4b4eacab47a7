import type { JudgeBench } from '../../../experiments/bench.ts';
import { textsOfReply } from '../../../experiments/expectation.ts';
import { judgedTrials } from '../../../experiments/results.ts';
import { benchMadePublic } from '../../../export/private-mask.ts';
import { asArray, asObject, asString } from '../../../util/json.ts';
import { say, UserError } from '../../../util/text.ts';
import { lineChatMaker } from '../analysis/index.ts';
import { benchVerdict } from './escape-html.ts';
import { changeFor, changeForData, type PublishPlan, type Site } from './site.ts';

/** The site's build script copies this file into runs.json, so it must change too. */
const BENCH_SOURCE = 'record/critic-bench.json';

/**
 * The site shows one prompt, and one verdict for each case. It gets the first verdict that agrees with the majority.
 */
export async function planSiteBench(site: Site, source: JudgeBench, prompt: number): Promise<PublishPlan> {
  const bench = benchMadePublic(source, [lineChatMaker]);
  const trials = judgedTrials(bench).filter((trial) => trial.prompt === prompt && trial.verdict);
  const verdicts: string[] = [];
  const cases = bench.cases.flatMap(({ name, trap, script }, position) => {
    const own = trials.filter((trial) => trial.case === position);
    const mostlyPasses = own.filter(({ verdict }) => verdict?.pass).length > own.length / 2;
    const typical = own.find(({ verdict }) => verdict?.pass === mostlyPasses);
    if (!typical?.verdict) return [];
    const raw = (typical.begun ?? '') + textsOfReply(typical).join('\n');
    const agreeing = own.filter(({ verdict }) => verdict?.pass === mostlyPasses).length;
    const { pass, total } = typical.verdict;
    verdicts.push(`${name}: ${pass ? '通過' : '退件'} ${total ?? '–'} (${agreeing}/${own.length})`);
    return { name, trap, script, raw, verdict: benchVerdict(typical.verdict), ms: typical.ms };
  });
  if (cases.length === 0)
    throw new UserError('This prompt has no readable verdict to publish.', '這個提示沒有任何可讀的判決可以發布。');
  const value = { critic: bench.prompts[prompt]?.text ?? '', cases };
  const warnings = [
    say(
      "The site's page always shows “/60”, a pass line of 48 and a remark on the second case, whatever this bench says.",
      '不論評測內容為何，網站頁面都寫死了「/60」、48 分的及格線，以及針對第二個案例的評語。',
    ),
  ];
  if (cases.length < bench.cases.length)
    warnings.push(say('Cases with no readable verdict are left out.', '沒有可讀判決的案例不會發布。'));
  if (bench.passWhen)
    warnings.push(
      say(
        `This bench is read by the test ${bench.passWhen}. The site shows it as its critic, and expects that critic's scores.`,
        `這個評測用 ${bench.passWhen} 判讀。網站會把它當成自己的評審來顯示，並預期有該評審的各項分數。`,
      ),
    );
  const lost = asArray(asObject(site.data.bench).cases)
    .map(asObject)
    .filter(({ script }) => !cases.some((one) => one.script === script))
    .map(({ name }) => asString(name));
  if (lost.length > 0)
    warnings.push(
      say(
        `This replaces the site's bench, and removes these cases: ${lost.join(', ')}. To keep them, add ${BENCH_SOURCE} as a cases file and run the bench again.`,
        `這會取代網站現有的評測，其中這些案例會消失：${lost.join('、')}。若要保留，請把 ${BENCH_SOURCE} 加入為案例檔，再執行一次評測。`,
      ),
    );
  const bare = cases.filter(({ trap }) => !trap.trim()).map(({ name }) => name);
  if (bare.length > 0)
    warnings.push(
      say(
        `The site shows each case's trap, and these have none: ${bare.join(', ')}. “Edit” on the bench sets it.`,
        `網站會顯示每個案例的陷阱，但這些案例沒有填：${bare.join('、')}。可以在評測的「編輯」填寫。`,
      ),
    );
  const changes = [
    ...(await changeFor(site, BENCH_SOURCE, JSON.stringify(value, null, 1))),
    ...changeForData(site, { ...site.data, bench: value }),
  ];
  const title = say(
    'The site will show these verdicts: 通過 is a pass and 退件 a rejection. In brackets is how many replies agree.',
    '網站會顯示這些判決，括號裡是判決相同的回覆數。',
  );
  return {
    site,
    changes,
    warnings,
    excerpts: [{ title, lines: verdicts }],
    replan: (fresh) => planSiteBench(fresh, source, prompt),
  };
}
