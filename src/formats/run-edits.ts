// What a user adds to a run that is served from a file. It is kept apart, so that the file itself is never changed.
import * as v from 'valibot';
import { reanchored } from '../model/notes.ts';
import type { Recording } from '../model/recording.ts';
import { fromBase64 } from '../util/bytes.ts';
import { noteSchema } from './recording/schema.ts';

export const runEditsSchema = v.looseObject({
  name: v.optional(v.string()),
  pictureBase64: v.optional(v.string()),
  /** Each replaces the recording's own note of the same id, if there is one. */
  notes: v.optional(v.array(noteSchema)),
});

/** The role names are shared by the runs of a folder. */
export type RunEdits = v.InferOutput<typeof runEditsSchema> & { roleNames?: Record<string, string> };

export const overlayNotes = <Item extends { id: string }>(own: Item[] = [], edited: Item[] = []): Item[] => [
  ...new Map([...own, ...edited].map((note) => [note.id, note])).values(),
];

export function withEdits(recording: Recording, { name, pictureBase64, notes, roleNames }: RunEdits): Recording {
  const anchored = notes?.map((note) => reanchored(note, recording.exchanges));
  return {
    ...recording,
    name: name ?? recording.name,
    picture: pictureBase64 ? fromBase64(pictureBase64) : recording.picture,
    roleNames: { ...recording.roleNames, ...roleNames },
    ...(anchored && { notes: overlayNotes(recording.notes, anchored) }),
  };
}
