import { z } from 'zod';

/** Of entries in one archive, so that it can be sent back and verified within one call. */
export const ARCHIVE_ENTRIES = 100_000;

export const archiveQuery = z.object({
  before: z
    .union([z.iso.date(), z.iso.datetime({ offset: true })], 'must be a date or a time, such as 2026-01-31')
    .describe('The archive ends with the last entry before this time, or this day in UTC'),
});

export const archivedSchema = z.object({
  through: z.int().describe('Exports now start after this entry'),
  dropped: z.int().describe('Requests that left the database'),
  kept: z.int().describe('Archived requests that stay: open, labelled or still counted'),
});
export type Archived = z.infer<typeof archivedSchema>;
