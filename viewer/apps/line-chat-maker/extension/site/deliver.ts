import { applyShownPlan, type PublishPlan } from '../../../../../src/apps/line-chat-maker/publishing/site.ts';
import type { Bytes } from '../../../../../src/util/bytes.ts';
import { download } from '../../../../shared/files.ts';
import { t } from '../../../../shared/language.ts';
import { showToast, withProgress } from '../../../../shared/toasts.tsx';

/** Writes the plan into the picked folder, or saves its files as a zip to unpack over the repo. */
export const publishPlan = (plan: PublishPlan, asZip: boolean, name: string, onWritten?: () => void): Promise<void> =>
  withProgress(t('Publishing…', '發布中…'), async () => {
    if (!asZip) {
      await applyShownPlan(plan);
      onWritten?.();
      return showToast({ text: t('Published. Commit the changes in the repo.', '已發布。請到 repo 提交變更。') });
    }
    const { zipToBlob } = await import('../../../../library/zip.ts');
    download(
      `publish-${name}.zip`,
      await zipToBlob(
        plan.changes.flatMap(({ path, content }): [string, Bytes][] => (content ? [[path, content]] : [])),
      ),
    );
    const outdated = plan.changes.flatMap(({ path, content }) => (content ? [] : path)).join(', ');
    const saved = t('Saved. Unpack the zip over the repo, then commit.', '已儲存。請把 zip 解壓縮到 repo 後提交。');
    showToast({ text: saved + (outdated && t(` Delete by hand: ${outdated}`, `請手動刪除：${outdated}`)) });
  });
