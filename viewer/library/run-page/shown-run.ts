import { matchingRoles } from '../../../src/analysis/checks/roles.ts';
import { titleOf } from '../../../src/analysis/overview/titles.ts';
import type { Recording } from '../../../src/model/recording.ts';
import type { Run } from '../../../src/model/run.ts';
import { whyNotSendable } from '../../../src/providers/writing/recorded-request.ts';
import { excerpt } from '../../../src/util/text.ts';
import { tryHref } from '../../bench/try/address.ts';
import { host, source } from '../../host/host.ts';
import type { ShownRun } from '../../run/context.ts';
import { t } from '../../shared/language.ts';
import { href } from '../../shared/router.ts';
import { saving, showToast } from '../../shared/toasts.tsx';

const actions = () => import('./run-actions.ts');

async function saveNames(recording: Recording, names: Record<string, string>): Promise<void> {
  const renamed = { ...recording, roleNames: { ...recording.roleNames, ...names } };
  for (const [nameKey, name] of Object.entries(names)) await source.nameRole(renamed, nameKey, name);
}

function nameRoles(run: Run, names: Record<string, string>): void {
  void saving(() => saveNames(run.recording, names));
  const named = (run.checks.roles ?? []).flatMap((entry) => (entry.name?.trim() ? matchingRoles(run, entry) : []));
  if (named.some((role) => role.nameKey in names))
    showToast({
      text: t(
        'Your checks already give this role a name, so that name is shown instead.',
        '你的檢查已替這個角色命名，畫面上會顯示那個名稱。',
      ),
    });
}

/** A stored run, with what its views can do with it. One in the bin can only be read. */
export function shownRun({ run, views }: Pick<ShownRun, 'run' | 'views'>, isBinned: boolean): ShownRun {
  const { recording } = run;
  const { id, pageHtml } = recording;
  const shown: ShownRun = {
    id,
    run,
    views,
    findProjectFolder: async (file) => (await host.findProjectFolder?.(id, file)) ?? null,
    embed: async () => (pageHtml === null ? null : (await import('../../../src/export/embed.ts')).safeEmbed(pageHtml)),
  };
  if (isBinned) return shown;
  return {
    ...shown,
    async addToBench(number, script) {
      const { addCases } = await import('../../bench/draft.ts');
      const isNew = addCases([{ name: `${excerpt(titleOf(recording), 16)} #${number}`, trap: '', script }]);
      if (isNew) showToast({ text: t('Added as a case. Open Bench to run it.', '已加入案例，請到「評測」執行。') });
    },
    tryHref: (call, finding) => (whyNotSendable(call) ? null : tryHref(id, call, finding ? { finding } : undefined)),
    supplyPicture: async (file) => (await actions()).supplyPicture(id, file),
    checksHref: href('run', id, 'checks'),
    nameRoles: (names) => nameRoles(run, names),
  };
}
