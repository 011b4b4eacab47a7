import { matchingCalls, matchingRoles, promptsByCall } from '../../../src/analysis/checks/roles.ts';
import type { ChecksPath, ChecksProblem } from '../../../src/analysis/checks/validate.ts';
import type { Role, Run } from '../../../src/model/run.ts';
import { plural } from '../../../src/util/text.ts';
import { Card, ErrorMessage } from '../../shared/components.tsx';
import { Field } from '../../shared/Field.tsx';
import { joined } from '../../shared/format.ts';
import { t, tr } from '../../shared/language.ts';
import { type RoleForm, roleForm } from './form.ts';

const PHRASE_LENGTH = 48;
const MAX_PHRASES = 200;

/** A phrase that is in every prompt of this role and, where there is one, in no other role's. */
function distinctivePhrase(run: Run, role: Role): string {
  const [prompts, own] = [[...promptsByCall(run)], new Set(role.calls)];
  const distinct = (isOwn: boolean) => [
    ...new Set(prompts.flatMap(([call, text]) => (own.has(call) === isOwn ? [text] : []))),
  ];
  const [ours, theirs] = [distinct(true), distinct(false)];
  const phrases = (ours[0] ?? '')
    .split(/\n|[.!?]\s|[。！？]/, MAX_PHRASES)
    .map((sentence) => [...sentence.trim()].slice(0, PHRASE_LENGTH).join('').trim())
    .filter(Boolean);
  const shared = phrases.filter((phrase) => ours.every((prompt) => prompt.includes(phrase)));
  return shared.find((phrase) => !theirs.some((prompt) => prompt.includes(phrase))) ?? shared[0] ?? phrases[0] ?? '';
}

export function ProblemAt({ problems, place }: { problems: ChecksProblem[]; place: ChecksPath }) {
  const found = problems.find((problem) => place.every((step, at) => problem.place[at] === step));
  const inner = found?.place.slice(place.length).join('.');
  const lead = inner ? `${inner}: ` : '';
  return <ErrorMessage error={found && { en: lead + found.text.en, zh: lead + found.text.zh }} />;
}

function Picked({ run, promptContains }: { run: Run; promptContains: string }) {
  const calls = matchingCalls(run, { promptContains }).length;
  const names = joined(...matchingRoles(run, { promptContains }).map(({ name }) => tr(name)));
  return (
    <p class="muted">
      {calls > 0
        ? t(`In this run it matches ${plural(calls, 'call')}: ${names}`, `在這次跑程選中 ${calls} 次呼叫：${names}`)
        : t('It matches no role in this run.', '沒有選中這次跑程的任何角色。')}
    </p>
  );
}

interface Props {
  run: Run;
  entries: RoleForm[];
  problems: ChecksProblem[];
  onChange(entries: RoleForm[]): void;
}

export function RoleEntries({ run, entries, problems, onChange }: Props) {
  const add = (promptContains: string) => onChange([...entries, roleForm({ promptContains })]);
  return (
    <Card title={t('Roles', '角色')}>
      <p class="muted">
        {t(
          'Name a role, make it a judge, or say what shape its replies must have.',
          '替角色命名、指定為評審，或規定回覆的格式。',
        )}
      </p>
      {entries.map((entry, at) => {
        const bind = (field: keyof RoleForm) => ({
          value: entry[field],
          onValue: (value: string) => onChange(entries.with(at, { ...entry, [field]: value })),
        });
        return (
          <fieldset key={at} class="role-check stack tight">
            <legend>{t(`Role ${at + 1}`, `角色 ${at + 1}`)}</legend>
            <Field label={t('Its prompt contains', '提示含有')} rows={2} {...bind('promptContains')} />
            <Picked run={run} promptContains={entry.promptContains.trim() && entry.promptContains} />
            <div class="fields">
              <Field label={t('Name', '名稱')} {...bind('name')} />
              <Field
                label={t('As a judge, it passes when', '評審的通過條件')}
                placeholder="verdict=accept"
                {...bind('passWhen')}
              />
            </div>
            <ProblemAt problems={problems} place={['roles', at, 'passWhen']} />
            <Field
              label={t('JSON Schema of its replies', '回覆的 JSON Schema')}
              rows={3}
              placeholder='{"required": ["score"]}'
              {...bind('replySchema')}
            />
            <ProblemAt problems={problems} place={['roles', at, 'replySchema']} />
            <div class="row">
              <button type="button" class="quiet danger" onClick={() => onChange(entries.toSpliced(at, 1))}>
                {t(`Remove role ${at + 1}`, `移除角色 ${at + 1}`)}
              </button>
            </div>
          </fieldset>
        );
      })}
      <div class="row role-choices">
        {run.roles
          .filter(({ calls }) => calls.some(({ api }) => api))
          .map((role) => (
            <button key={role.id} type="button" onClick={() => add(distinctivePhrase(run, role))}>
              {t(`Add ${tr(role.name)}`, `加入 ${tr(role.name)}`)}
            </button>
          ))}
        <button type="button" onClick={() => add('')}>
          {t('Add another role', '加入其他角色')}
        </button>
      </div>
    </Card>
  );
}
