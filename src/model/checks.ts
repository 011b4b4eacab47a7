export const BUDGETS = ['tokens', 'calls', 'seconds', 'dollars'] as const;
export type Budget = (typeof BUDGETS)[number];

/** What the user says of the roles whose prompt holds `promptContains`; without it, of every role. */
export interface RoleCheck {
  promptContains?: string;
  name?: string;
  /** Makes the role a judge: a test of the JSON in its reply, such as `verdict=accept`. */
  passWhen?: string;
  replySchema?: unknown;
}

/** The user's own checks, as a checks file holds them. */
export interface Checks {
  $schema?: string;
  budget?: Partial<Record<Budget, number>>;
  /** The ids of rules that are not to be reported. */
  off?: string[];
  /** The ids of rules whose hints are to count as findings. */
  raise?: string[];
  roles?: RoleCheck[];
}
