import { tr } from '../shared/language.ts';
import { useRun } from './context.ts';
import { RoleName } from './RoleName.tsx';

/** What each role is for, where the run's profile knows. */
export function RolePurposes() {
  const { roles, profile } = useRun().run;
  if (profile.roles.length === 0) return null;
  return (
    <ul class="plain fields purposes">
      {roles.map((role) => {
        const purpose = profile.roles.find((known) => known.id === role.id)?.purpose;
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
