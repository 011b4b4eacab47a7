import { tr } from '../shared/language.ts';
import { useRun } from './context.ts';
import { RoleName } from './RoleName.tsx';

/** What each role is for, where the run's profile knows. */
export function RolePurposes() {
  const { roles, app } = useRun().run;
  if (!app.roles?.length) return null;
  return (
    <ul class="plain fields purposes">
      {roles.map((role) => {
        const purpose = app.roles?.find((known) => known.id === role.id)?.purpose;
        return (
          purpose && (
            <li key={role.id}>
              <strong>
                <RoleName role={role} />
              </strong>
              <p class="muted">{tr(purpose)}</p>
            </li>
          )
        );
      })}
    </ul>
  );
}
