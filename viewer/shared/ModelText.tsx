import { LongText } from './LongText.tsx';

export const ModelText = ({ text, preview = 3000 }: { text: string; preview?: number }) => (
  <LongText text={text} prose preview={preview} />
);
