import { parseChecks } from '../analysis/checks/file.ts';
import type { Body } from '../core/bytes.ts';
import type { Checks } from '../core/checks.ts';
import { RULES } from './index.ts';

export const RULE_IDS = RULES.map(({ id }) => id);

/** Throws a `UserError` that names the line and the key of the first thing that is wrong. */
export const readChecksFile = (content: Body): Checks => parseChecks(content, RULE_IDS);
