import type { Role } from '../../src/model/run.ts';
import { tr } from '../shared/language.ts';
import { useRun } from './context.ts';
import { roleColour } from './role-colours.ts';

/** Returns a function that makes the style which sets `--role` to a role's colour. */
export function useRoleStyle(): (role: Role) => Record<string, string> {
  const { roles } = useRun().run;
  return (role) => ({ '--role': roleColour(roles.indexOf(role)) });
}

export const RoleName = ({ role }: { role: Role }) => (
  <span class="role-name" style={useRoleStyle()(role)}>
    {tr(role.name)}
  </span>
);
