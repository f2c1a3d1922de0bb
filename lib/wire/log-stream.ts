import { z } from 'zod';
import { address } from './notifications';

const headerName = z
  .string()
  .regex(/^[\w-]{1,100}$/)
  .refine((name) => !/^(host|connection|(content|transfer)-.*)$/i.test(name));

export const logStreamBody = z.object({
  url: address.describe('An OTLP/HTTP endpoint. `/v1/logs` is added unless the path ends with it'),
  headers: z
    .record(headerName, z.string().regex(/^[ -~]{0,4000}$/, 'must be one line of ASCII'))
    .refine((headers) => Object.keys(headers).length <= 20, 'must be 20 at most')
    .default({})
    .describe("For the receiver's key. Not shown again"),
  after: z
    .int()
    .nonnegative()
    .optional()
    .describe(
      'Send the entries after this one. By default it goes on where it was, or begins with the first',
    ),
});
export type LogStreamBody = z.infer<typeof logStreamBody>;

export const logStreamSchema = z.object({
  stream: z
    .object({
      host: z.string(),
      sent_seq: z.int().describe('The last entry that the receiver took'),
      behind: z.int(),
      last_error: z.string().nullable(),
    })
    .nullable(),
});
export type LogStream = z.infer<typeof logStreamSchema>;
