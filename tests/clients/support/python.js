import { existsSync } from 'node:fs';
import path from 'node:path';
import { ROOT } from '../../support/files.js';

/** A Python with tests/clients/requirements.txt. `.ci/run` makes one. */
export const PYTHON = process.env.SDK_PYTHON ?? path.join(ROOT, 'tests/clients/.venv/bin/python');
export const hasPython = existsSync(PYTHON);

/** The command that runs a program of tests/clients/python. */
export const program = (name, ...args) => [PYTHON, path.join(ROOT, 'tests/clients/python', `${name}.py`), ...args];
