export const MEGABYTE = 1024 * 1024;

/** Past either limit a body is marked as cut, and the page carries on unaffected. */
export const MAX_BODY_BYTES = 64 * MEGABYTE;
export const MAX_BODY_MS = 30 * 60_000;

/** A file is parsed as one string, and engines refuse strings over 512 MB. */
export const MAX_FILE_BYTES = 400 * MEGABYTE;
export const MAX_CALLS = 20_000;
