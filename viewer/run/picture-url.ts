import { useEffect, useMemo } from 'preact/hooks';
import { type Bytes, pictureType } from '../../src/util/bytes.ts';

export function usePictureUrl(picture: Bytes | null): string | undefined {
  const url = useMemo(
    () => (picture ? URL.createObjectURL(new Blob([picture], { type: pictureType(picture) ?? '' })) : undefined),
    [picture],
  );
  useEffect(() => () => url && URL.revokeObjectURL(url), [url]);
  return url;
}
