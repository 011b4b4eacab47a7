export interface GridShape {
  cols: number;
  rows: number;
}

export interface Rectangle {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** The cut stays this far inside each cell, clear of the white lines that the prompt asks for. */
const INSET = 0.08;
const OPAQUE_FROM = 95;
const CLEAR_UP_TO = 45;

export const planGrid = (slots: number): GridShape => ({
  cols: slots <= 4 ? 2 : 3,
  rows: slots <= 4 ? 2 : slots <= 9 ? 3 : 4,
});

export function shapeInPrompt(prompt: string): GridShape | null {
  const [, cols, rows] = /^一張\s*([1-9])×([1-9])\s*等分網格圖/.exec(prompt) ?? [];
  return cols && rows ? { cols: Number(cols), rows: Number(rows) } : null;
}

/** Where cell `position`, from 0, is cut, as fractions of the picture. */
export const cellArea = ({ cols, rows }: GridShape, position: number): Rectangle => ({
  x: ((position % cols) + INSET) / cols,
  y: (Math.floor(position / cols) + INSET) / rows,
  width: (1 - 2 * INSET) / cols,
  height: (1 - 2 * INSET) / rows,
});

type Pixels = { data: Uint8ClampedArray; width: number; height: number };

function cornerMedian({ data, width, height }: Pixels, channel: number): number {
  const patch = Math.max(4, Math.floor(height / 20));
  const edges = (length: number) => Array.from({ length: patch }, (_, offset) => [offset, length - 1 - offset]).flat();
  const values = edges(height).flatMap((y) => edges(width).map((x) => data[(y * width + x) * 4 + channel] ?? 0));
  return values.sort((a, b) => a - b)[Math.floor(values.length / 2)] ?? 0;
}

/** Makes a sticker's green backdrop transparent, in place. A picture whose corners are not green is left whole. */
export function removeGreen(pixels: Pixels): void {
  const [keyRed = 0, keyGreen = 0, keyBlue = 0] = [0, 1, 2].map((channel) => cornerMedian(pixels, channel));
  if (keyGreen <= 50 || keyGreen < keyRed * 0.95 || keyGreen <= keyBlue * 1.2) return;
  const { data } = pixels;
  for (let at = 0; at < data.length; at += 4) {
    const [red, green, blue] = [data[at] ?? 0, data[at + 1] ?? 0, data[at + 2] ?? 0];
    const opacity =
      (Math.hypot(red - keyRed, green - keyGreen, blue - keyBlue) - CLEAR_UP_TO) / (OPAQUE_FROM - CLEAR_UP_TO);
    if (opacity >= 1) continue;
    data[at + 3] = Math.min(data[at + 3] ?? 0, opacity * 255);
    // Half-clear edge pixels would keep a green fringe.
    if (opacity > 0) data[at + 1] = Math.min(green, Math.max(red, blue) + 12);
  }
}
