// The checks as they are typed, where any field can be half-written.
import { parseUserJson } from '../../../src/analysis/checks/file.ts';
import { type ChecksProblem, checksProblem } from '../../../src/analysis/checks/validate.ts';
import { RULE_IDS } from '../../../src/apps/read-checks.ts';
import { BUDGETS, type Budget, type Checks, type RoleCheck } from '../../../src/model/checks.ts';
import { explain, say } from '../../../src/util/text.ts';

export type RoleForm = Record<keyof RoleCheck, string>;

export interface ChecksFormValues {
  /** Not shown in the form, but kept so that it survives an import and a download. */
  $schema?: string;
  budget: Partial<Record<Budget, string>>;
  off: string[];
  raise: string[];
  roles: RoleForm[];
}

export const roleForm = ({ promptContains = '', name = '', passWhen = '', replySchema }: RoleCheck): RoleForm => ({
  promptContains,
  name,
  passWhen,
  replySchema: JSON.stringify(replySchema, null, 2) ?? '',
});

export const formOf = ({ $schema, budget = {}, off = [], raise = [], roles = [] }: Checks): ChecksFormValues => ({
  $schema,
  budget: Object.fromEntries(Object.entries(budget).map(([name, limit]) => [name, String(limit)])),
  off,
  raise,
  roles: roles.map(roleForm),
});

/** Takes "50,000" and full-width digits. "0,5" is refused, since it would be read as 5. */
function numberIn(typed: string): number {
  const text = typed.normalize('NFKC').trim();
  return Number(/^\d{1,3}(,\d{3})+(\.\d+)?$/.test(text) ? text.replaceAll(',', '') : text);
}

/** The returned checks are valid only if `problems` is empty. */
export function readForm(form: ChecksFormValues): { checks: Checks; problems: ChecksProblem[] } {
  const problems: ChecksProblem[] = [];
  const budget: Checks['budget'] = {};
  for (const name of BUDGETS) {
    const typed = form.budget[name]?.trim();
    if (!typed) continue;
    if (Number.isFinite(numberIn(typed))) budget[name] = numberIn(typed);
    else problems.push({ place: ['budget', name], text: say('This is not a number.', '這不是數字。') });
  }
  const roles = form.roles.map(({ replySchema, ...texts }, at): RoleCheck => {
    const given = Object.fromEntries(Object.entries(texts).filter(([, text]) => text.trim()));
    try {
      return replySchema.trim() ? { ...given, replySchema: parseUserJson(replySchema).value } : given;
    } catch (error) {
      problems.push({ place: ['roles', at, 'replySchema'], text: explain(error) });
      return given;
    }
  });
  const checks = {
    ...(form.$schema && { $schema: form.$schema }),
    ...(Object.keys(budget).length > 0 && { budget }),
    ...(form.off.length > 0 && { off: form.off }),
    ...(form.raise.length > 0 && { raise: form.raise }),
    ...(roles.length > 0 && { roles }),
  };
  const problem = checksProblem(checks, RULE_IDS);
  return { checks, problems: problem ? [...problems, problem] : problems };
}
