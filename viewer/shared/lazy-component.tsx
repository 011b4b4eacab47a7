import { signal } from '@preact/signals';
import type { ComponentType } from 'preact';
import { say } from '../../src/util/text.ts';
import { ErrorMessage, Loading } from './components.tsx';

const NOT_LOADED = say(
  'This part could not be loaded, as happens after an update. Reload the page.',
  '無法載入這個部分，更新之後可能會這樣。請重新載入頁面。',
);

const NotLoaded = () => <ErrorMessage error={NOT_LOADED} />;

/**
 * Loads the component `name` from the module on its first render. Call it once, outside any component. A static import
 * of the same module from the first screen's code would load it eagerly again.
 */
export function lazyComponent<Module, Name extends keyof Module>(
  load: () => Promise<Module>,
  name: Name,
): Module[Name] {
  const loaded = signal<ComponentType | null>(null);
  function Late(props: object) {
    const View = loaded.value;
    if (View) return <View {...props} />;
    load().then(
      (module) => (loaded.value = module[name] as ComponentType),
      () => (loaded.value = NotLoaded),
    );
    return <Loading />;
  }
  return Late as Module[Name];
}
