import { screenplayGivenTo } from '../../../src/apps/line-chat-maker/analysis/executor/steps.ts';
import { whyNothingWasRead } from '../../../src/apps/line-chat-maker/analysis/reply-as-read.ts';
import type { AppRun } from '../../../src/apps/line-chat-maker/analysis/run.ts';
import type { Draft } from '../../../src/apps/line-chat-maker/analysis/writing/drafts.ts';
import { CallLine } from '../../run/CallLine.tsx';
import { ErrorView } from '../../run/Messages.tsx';
import { textFrom } from '../../run/notes/source.ts';
import type { ViewProps } from '../../shared/app-views.ts';
import { Card, Fold, Tag } from '../../shared/components.tsx';
import { t, tr } from '../../shared/language.ts';
import { ModelText } from '../../shared/ModelText.tsx';
import { href } from '../../shared/router.ts';
import { TextDiff } from '../../shared/TextDiff.tsx';
import { useAppRun } from './context.ts';
import { ScrollTarget } from './Place.tsx';

function Outcome({ draft: { review } }: { draft: Draft }) {
  if (review?.unheard) return <Tag tone="error">{t('Not reviewed', '未經評審')}</Tag>;
  if (!review?.verdict) return null;
  const { pass, total } = review.verdict;
  return (
    <Tag tone={pass ? 'plain' : 'warning'}>
      {pass ? t(`Passed, ${total}`, `通過，${total} 分`) : t(`Rejected, ${total}`, `退件，${total} 分`)}
    </Tag>
  );
}

/** Screenplays that the executor received but no writer wrote, each with the draft that it was edited from, if any. */
function handEdits({ steps, writings }: AppRun) {
  const firstSteps = steps.filter((step, position) => step.loop !== steps[position - 1]?.loop);
  return firstSteps.flatMap(({ call }) => {
    const given = screenplayGivenTo(call);
    const from = writings.findLast(({ adopted }) => adopted && adopted.call.index < call.index)?.adopted?.text;
    return given === null || given === from?.replace(/\r\n?/g, '\n') ? [] : { call, given, from };
  });
}

export function Writer({ item }: ViewProps) {
  const { id, run, addToBench } = useAppRun();
  const drafts = run.writings.flatMap(({ drafts: own, adopted }) =>
    own.map((draft) => ({ draft, isAdopted: draft === adopted })),
  );
  return (
    <>
      {drafts.length === 0 && (
        <p class="note">{t('The writer was not called in this run.', '這次跑程沒有呼叫編劇。')}</p>
      )}
      {drafts.map(({ draft, isAdopted }, position) => {
        const previous = drafts[position - 1]?.draft.text;
        const whyUnread = !draft.text && draft.call.reply.text.trim() && whyNothingWasRead(draft.call);
        const review = draft.review ? run.reviews.indexOf(draft.review) + 1 : 0;
        return (
          <ScrollTarget key={draft.call.index} isNamed={item === String(position + 1)}>
            <Card
              {...textFrom(draft.call, 'reply')}
              title={t(`Draft ${position + 1}`, `第 ${position + 1} 稿`)}
              aside={
                <>
                  <Outcome draft={draft} />
                  {isAdopted && <Tag tone="good">{t('Used for the chat', '採用')}</Tag>}
                </>
              }
            >
              <div class="row">
                <CallLine call={draft.call} />
                {review > 0 && (
                  <a class="button quiet" href={href('run', id, 'critic', review)}>
                    {t(`See review ${review}`, `查看第 ${review} 次評審`)}
                  </a>
                )}
                {addToBench && draft.text && (
                  <button type="button" class="quiet" onClick={() => addToBench(position + 1, draft.text)}>
                    {t('Add to the bench', '加入評測')}
                  </button>
                )}
              </div>
              {draft.call.reply.error && <ErrorView error={draft.call.reply.error} />}
              {whyUnread && <p class="note error">{tr(whyUnread)}</p>}
              {draft.call.reply.text && <ModelText text={draft.call.reply.text.trim()} preview={500} />}
              {previous && draft.text && (
                <Fold title={t(`Changes from draft ${position}`, `與第 ${position} 稿的差異`)}>
                  <TextDiff before={previous} after={draft.text} />
                </Fold>
              )}
            </Card>
          </ScrollTarget>
        );
      })}
      {handEdits(run).map(({ call, given, from }) => (
        <Card
          key={call.index}
          {...textFrom(call, 'request')}
          title={
            from
              ? t('Edited by hand before the build', '製作前經過手動修改')
              : t('A screenplay from outside this run', '來自這次跑程以外的劇本')
          }
        >
          <CallLine call={call} />
          {from ? <TextDiff before={from} after={given} /> : <ModelText text={given} />}
        </Card>
      ))}
    </>
  );
}
