// The variables that make each Node and Python process of a command load its hook.
import { type HookSettings, SETTINGS_VARIABLE } from './protocol.ts';

const PATH_DELIMITER = process.platform === 'win32' ? ';' : ':';

/** The variables to add to `env`. Each hook goes first, ahead of any that the user has. */
export function hookVariables(settings: HookSettings, env: NodeJS.ProcessEnv): Record<string, string> {
  const flag = `--require "${settings.nodePreload.replace(/["\\]/g, '\\$&')}"`;
  const options = String(env.NODE_OPTIONS ?? '');
  const folders = env.PYTHONPATH ? String(env.PYTHONPATH).split(PATH_DELIMITER) : [];
  return {
    NODE_OPTIONS: options.includes(flag) ? options : `${flag} ${options}`.trimEnd(),
    PYTHONPATH: [settings.pythonPath, ...folders.filter((one) => one !== settings.pythonPath)].join(PATH_DELIMITER),
    [SETTINGS_VARIABLE]: JSON.stringify(settings),
  };
}

/** Node is not given the proxy's variables, because its hook would only undo them, and they slow its start. */
export const isNode = (command: unknown): boolean => /(^|[\\/])node(\.exe)?$/.test(String(command));
