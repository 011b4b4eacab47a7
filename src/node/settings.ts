// How the command line tells the preload what to do: through the environment, which every child inherits.

export const SETTINGS_VARIABLE = 'CREW_RECORDER_PRELOAD';

export interface PreloadSettings {
  /** The preload's own file, so that it can hand itself on. */
  preload: string;
  /** Where to report calls. Without it nothing is recorded. */
  journal?: string;
  /** What `replay.cjs` is started with. Without it that file is not loaded. */
  replay?: string;
}

/** What `replay.cjs` exports. The recorder wraps the fetch that `answering` gives, and so sees what the program sees. */
export interface ReplayModule {
  answering(original: typeof fetch, setting: string): typeof fetch;
}

/** The variables to add to `env`. The preload goes first, ahead of any that the user has. */
export function preloadVariables(settings: PreloadSettings, env: NodeJS.ProcessEnv): Record<string, string> {
  const flag = `--require "${settings.preload.replace(/["\\]/g, '\\$&')}"`;
  const own = String(env.NODE_OPTIONS ?? '');
  return {
    NODE_OPTIONS: own.includes(flag) ? own : `${flag} ${own}`.trimEnd(),
    [SETTINGS_VARIABLE]: JSON.stringify(settings),
  };
}
