import { countsAsCall } from '../../../src/model/call.ts';
import type { Recording } from '../../../src/model/recording.ts';
import { excerpt } from '../../../src/util/text.ts';
import { source } from '../../host/host.ts';
import { currentRunId } from '../../host/load-run.ts';
import { useSource } from '../../host/use-source.ts';
import { changeText } from '../../shared/fork-words.ts';
import { t } from '../../shared/language.ts';
import { href } from '../../shared/router.ts';

const rowOf = async (id: string | undefined) => (id ? source.row(await currentRunId(id)) : undefined);

/** Links a run that began as a replay to the run that it replayed. */
export function ParentNote({ recording: { id, parent, exchanges } }: { recording: Recording }) {
  const { value: row } = useSource(() => rowOf(parent?.id), [parent?.id]);
  if (!parent || row?.id === id) return null;
  const name = excerpt(row?.name || parent.name || parent.id, 60);
  const calls = exchanges.filter(countsAsCall);
  const replayed = calls.filter((exchange) => exchange.replayed).length;
  const { fork } = parent;
  const live = calls.length - replayed;
  return (
    <p class="note">
      {fork ? t(`Forked at call ${fork.call} of `, `從呼叫 ${fork.call} 分支自：`) : t('Replayed from ', '重播自：')}
      {row ? <a href={href('run', row.id)}>{name}</a> : name}
      {t('. ', '。')}
      {fork && changeText(fork.changed) + t(' ', '')}
      {t(`Calls replayed: ${replayed}. Live: ${live}. `, `已重播 ${replayed} 次，實際呼叫 ${live} 次。`)}
      {row && <a href={href('compare', row.id, id)}>{t('Compare the two', '比較兩者')}</a>}
    </p>
  );
}
