import { cellArea, type GridShape, removeGreen } from './grid.ts';
import type { Slot } from './orders.ts';

/** Cuts a cell as the app does: into a square, on white for a photo, and with the green removed for a sticker alone. */
export function drawCell(
  canvas: HTMLCanvasElement,
  grid: ImageBitmap,
  shape: GridShape,
  { n, type }: Pick<Slot, 'n' | 'type'>,
): void {
  const { x, y, width, height } = cellArea(shape, n - 1);
  const side = Math.min(512, Math.max(64, Math.round(width * grid.width)));
  const context = Object.assign(canvas, { width: side, height: side }).getContext('2d', { willReadFrequently: true });
  if (!context) return;
  context.fillStyle = '#fff';
  if (type === 'image') context.fillRect(0, 0, side, side);
  context.drawImage(grid, x * grid.width, y * grid.height, width * grid.width, height * grid.height, 0, 0, side, side);
  if (type !== 'sticker') return;
  const pixels = context.getImageData(0, 0, side, side);
  removeGreen(pixels);
  context.putImageData(pixels, 0, 0);
}
