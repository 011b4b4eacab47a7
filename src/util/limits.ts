export const MEGABYTE = 1024 * 1024;

/** Past either limit a body is marked as cut, and the page carries on unaffected. */
export const MAX_BODY_BYTES = 64 * MEGABYTE;
export const MAX_BODY_MS = 30 * 60_000;

/** Engines refuse strings over 512 MB, so a larger file is parsed in pieces. */
export const MAX_TEXT_BYTES = 500 * MEGABYTE;
/** A run is held in memory whole. No file past either limit is read, and none is written. */
export const MAX_FILE_BYTES = 1000 * MEGABYTE;
export const MAX_CALLS = 20_000;
