import { useEffect, useRef } from 'preact/hooks';
import { drawCell } from '../../../src/apps/line-chat-maker/analysis/pictures/draw-cell.ts';
import { cellArea, type GridShape } from '../../../src/apps/line-chat-maker/analysis/pictures/grid.ts';
import type { Batch, Slot } from '../../../src/apps/line-chat-maker/analysis/pictures/orders.ts';
import { usePictureUrl } from '../../run/picture-url.ts';
import { t } from '../../shared/language.ts';

export function Grid({ batch: { picture, shape, slots } }: { batch: Batch }) {
  const share = (fraction: number) => `${100 * fraction}%`;
  return (
    <div class="grid-picture">
      <img src={usePictureUrl(picture)} alt={t('The grid, with its cut lines', '格盤與裁切線')} />
      {Array.from({ length: shape.cols * shape.rows }, (_, position) => {
        const { x, y, width, height } = cellArea(shape, position);
        const style = { left: share(x), top: share(y), width: share(width), height: share(height) };
        return (
          <span key={position} class="cut" style={style}>
            {position < slots.length && <b>{position + 1}</b>}
          </span>
        );
      })}
    </div>
  );
}

export function Cell({ grid, shape, slot }: { grid: ImageBitmap; shape: GridShape; slot: Slot }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    if (canvas.current) drawCell(canvas.current, grid, shape, slot);
  }, [grid, shape, slot]);
  return <canvas ref={canvas} class="cell" role="img" aria-label={t(`Cell ${slot.n}`, `第 ${slot.n} 格`)} />;
}
