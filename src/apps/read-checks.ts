import { parseChecks } from '../analysis/checks/file.ts';
import type { Checks } from '../model/checks.ts';
import type { Body } from '../util/bytes.ts';
import { RULES } from './index.ts';

export const RULE_IDS = RULES.map(({ id }) => id);

/** Throws a `UserError` that names the line and the key of the first thing that is wrong. */
export const readChecksFile = (content: Body): Checks => parseChecks(content, RULE_IDS);
