// Every keyboard shortcut of the viewer. The handlers and the help dialog both read this table.
import { useLayoutEffect, useRef } from 'preact/hooks';
import { say, type Text } from '../../src/util/text.ts';

export const SHORTCUTS = {
  next: { keys: ['j'], does: say('Next row, call or step', '下一列、下一個呼叫或下一步') },
  previous: { keys: ['k'], does: say('Previous row, call or step', '上一列、上一個呼叫或上一步') },
  down: { keys: ['ArrowDown'], does: say('In a list: next row', '在清單中：下一列') },
  up: { keys: ['ArrowUp'], does: say('In a list: previous row', '在清單中：上一列') },
  first: { keys: ['Home'], does: say('In a list: first row', '在清單中：第一列') },
  last: { keys: ['End'], does: say('In a list: last row', '在清單中：最後一列') },
  open: { keys: ['Enter'], does: say('Open the row', '開啟這一列') },
  nextStep: { keys: ['ArrowRight'], does: say('Next step', '下一步') },
  previousStep: { keys: ['ArrowLeft'], does: say('Previous step', '上一步') },
  nextTab: { keys: [']'], does: say('Next view of the run', '跑程的下一個檢視') },
  previousTab: { keys: ['['], does: say('Previous view of the run', '跑程的上一個檢視') },
  nextFinding: { keys: ['n'], does: say('Next finding', '下一項發現') },
  previousFinding: { keys: ['p'], does: say('Previous finding', '上一項發現') },
  search: { keys: ['/'], does: say('Search', '搜尋') },
  trace: { keys: ['t', 'T'], does: say('Trace the selected text', '追蹤選取的文字') },
  close: { keys: ['Escape'], does: say('Close the call or the dialog', '關閉呼叫或對話框') },
  help: { keys: ['?'], does: say('Show the keyboard shortcuts', '列出快速鍵') },
} satisfies Record<string, { keys: string[]; does: Text }>;

export type ShortcutAction = keyof typeof SHORTCUTS;

const OWN_KEYS = 'input:not([type=checkbox]), textarea, select, [contenteditable], dialog, [role=menu], :popover-open';

/** The action for a key press. There is none while typing or composing, with a modifier key, or in a dialog or menu. */
export function actionOf(event: KeyboardEvent): ShortcutAction | undefined {
  const { key, altKey, ctrlKey, metaKey, shiftKey, isComposing, defaultPrevented } = event;
  // Shift is part of typing a character such as "?", but with an arrow it selects text.
  if (altKey || ctrlKey || metaKey || (shiftKey && key.length > 1) || isComposing || defaultPrevented) return;
  if ((event.target as Partial<Element>).closest?.(OWN_KEYS)) return;
  return (Object.keys(SHORTCUTS) as ShortcutAction[]).find((action) => SHORTCUTS[action].keys.includes(key));
}

/** A handler that returns false passes the key on. */
export type Handlers = Partial<Record<ShortcutAction, (event: KeyboardEvent) => unknown>>;

export function handleShortcut(event: KeyboardEvent, handlers: Handlers): void {
  const action = actionOf(event);
  const handler = action && handlers[action];
  if (handler && handler(event) !== false) event.preventDefault();
}

/** Handles shortcuts anywhere on the page. With `isFirst`, these handlers run before the others. */
export function useShortcuts(handlers: Handlers, isFirst = false): void {
  const latest = useRef(handlers);
  latest.current = handlers;
  useLayoutEffect(() => {
    const target: GlobalEventHandlers = isFirst ? document : window;
    const onKey = (event: KeyboardEvent) => handleShortcut(event, latest.current);
    target.addEventListener('keydown', onKey);
    return () => target.removeEventListener('keydown', onKey);
  }, [isFirst]);
}
