import { useEffect, useState } from 'preact/hooks';
import { t } from './language.ts';

/** Accepts files dropped anywhere on the page. */
export function DropZone({ onDrop }: { onDrop(files: File[]): void }) {
  const [isOver, setOver] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const onFiles = (type: 'dragover' | 'dragleave' | 'drop', handle: (event: DragEvent) => void) =>
      addEventListener(
        type,
        (event) => {
          if (!event.dataTransfer?.types.includes('Files')) return;
          event.preventDefault();
          handle(event);
        },
        listening,
      );
    onFiles('dragover', () => setOver(true));
    onFiles('dragleave', ({ relatedTarget }) => setOver(relatedTarget !== null));
    onFiles('drop', ({ dataTransfer }) => {
      setOver(false);
      onDrop([...(dataTransfer?.files ?? [])]);
    });
    return () => listening.abort();
  }, []);
  return isOver ? <div class="dropping">{t('Drop to import', '放開即可匯入')}</div> : null;
}
