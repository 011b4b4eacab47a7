import { signal } from '@preact/signals';
import type { ComponentType, FunctionComponent } from 'preact';
import { say } from '../../src/core/text.ts';
import { Loading, Problem } from './parts.tsx';

const NOT_LOADED = say(
  'This part could not be loaded, as happens after an update. Reload the page.',
  '無法載入這個部分，更新之後可能會這樣。請重新載入頁面。',
);

const NotLoaded = () => <Problem error={NOT_LOADED} />;

/**
 * The component `name` of a module that is loaded when it is first drawn, as `late(() => import('./Bin.tsx'), 'Bin')`.
 * Call it once, outside any component. A plain import of that module from the first screen's code undoes the saving.
 */
export function late<Name extends string, Props extends object>(
  load: () => Promise<Record<NoInfer<Name>, ComponentType<Props>>>,
  name: Name,
): FunctionComponent<Props> {
  const loaded = signal<ComponentType<Props> | null>(null);
  return function Late(props) {
    const View = loaded.value;
    if (View) return <View {...props} />;
    load().then(
      (module) => (loaded.value = module[name]),
      () => (loaded.value = NotLoaded),
    );
    return <Loading />;
  };
}
