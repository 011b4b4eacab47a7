import { useEffect, useRef } from 'preact/hooks';
import { cellArea, type GridShape, removeGreen } from '../../src/line-chat-maker/grid.ts';
import type { Batch, Slot } from '../../src/line-chat-maker/pictures.ts';
import { t } from '../shared/language.ts';
import { usePictureUrl } from './picture-url.ts';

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

/** As the app cuts it: into a square, on white for a photo, and with the green removed for a sticker alone. */
export function Cell({ grid, shape, slot: { n, type } }: { grid: ImageBitmap; shape: GridShape; slot: Slot }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const { x, y, width, height } = cellArea(shape, n - 1);
  const side = Math.min(512, Math.max(64, Math.round(width * grid.width)));
  useEffect(() => {
    const context = canvas.current?.getContext('2d', { willReadFrequently: true });
    if (!context) return;
    context.fillStyle = '#fff';
    context[type === 'image' ? 'fillRect' : 'clearRect'](0, 0, side, side);
    context.drawImage(
      grid,
      x * grid.width,
      y * grid.height,
      width * grid.width,
      height * grid.height,
      0,
      0,
      side,
      side,
    );
    if (type !== 'sticker') return;
    const pixels = context.getImageData(0, 0, side, side);
    removeGreen(pixels);
    context.putImageData(pixels, 0, 0);
  }, [grid, type, side, x, y, width, height]);
  return (
    <canvas ref={canvas} class="cell" width={side} height={side} role="img" aria-label={t(`Cell ${n}`, `第 ${n} 格`)} />
  );
}
