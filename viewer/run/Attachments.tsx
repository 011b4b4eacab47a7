import { useMemo } from 'preact/hooks';
import type { Attachment } from '../../src/model/provider.ts';
import { type Bytes, fromBase64, pictureType, textOf } from '../../src/util/bytes.ts';
import { excerpt, say, type Text } from '../../src/util/text.ts';
import { Tag } from '../shared/components.tsx';
import { joined, size } from '../shared/format.ts';
import { LongText } from '../shared/LongText.tsx';
import { t, tr } from '../shared/language.ts';
import { usePictureUrl } from './picture-url.ts';

export const ATTACHMENT_KINDS: Record<Attachment['kind'], Text> = {
  picture: say('Picture', '圖片'),
  file: say('File', '檔案'),
  audio: say('Audio', '音訊'),
};

/** Some SDKs write base64 in its URL-safe alphabet, or leave out the padding. */
function decode(data: string): Bytes | null {
  const standard = data.replace(/\s/g, '').replaceAll('-', '+').replaceAll('_', '/');
  return fromBase64(standard.padEnd(Math.ceil(standard.length / 4) * 4, '='));
}

/** Only bytes that the call itself carries are shown. An address stays text, and is never loaded. */
function AttachmentView({ attachment: { kind, mediaType, name, data } }: { attachment: Attachment }) {
  const bytes = useMemo(() => (data ? decode(data) : null), [data]);
  const picture = usePictureUrl(bytes && pictureType(bytes) ? bytes : null);
  const label = tr(ATTACHMENT_KINDS[kind]);
  return (
    <figure class="attachment stack tight">
      <figcaption class="muted">
        <Tag>{label}</Tag>{' '}
        {joined(
          excerpt(name, 300),
          mediaType,
          bytes && size(bytes.length),
          !data && t('a reference only; its content is not loaded', '僅為參照，不會載入'),
          data && !bytes && t('its data cannot be decoded', '資料無法解碼'),
        )}
      </figcaption>
      {picture && <img src={picture} alt={label} />}
      {bytes && !picture && /^text\/|^application\/json/.test(mediaType) && (
        <LongText text={textOf(bytes)} preview={500} />
      )}
    </figure>
  );
}

export const Attachments = ({ attachments = [] }: { attachments: Attachment[] | undefined }) => (
  <>
    {attachments.map((attachment, position) => (
      <AttachmentView key={position} attachment={attachment} />
    ))}
  </>
);
