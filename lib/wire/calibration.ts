import { z } from 'zod';

export const NOT_ENOUGH = 'not enough labels';

const binSchema = z.object({ n: z.int(), predicted: z.number(), observed: z.number() });
export type Bin = z.infer<typeof binSchema>;

const scoreSchema = z.object({ n: z.int(), brier: z.number().nullable(), ece: z.number().nullable() });
export type Score = z.infer<typeof scoreSchema>;

const questionScore = scoreSchema.extend({
  bins: z.array(binSchema).describe('The reliability plot: those of ten equal bins that hold a label'),
  message: z.literal(NOT_ENOUGH).optional(),
});
export type QuestionScore = z.infer<typeof questionScore>;

const temperature = z.number().min(0.05).max(20);
export const temperaturesSchema = z.object({
  noul: temperature.optional(),
  choice_4: temperature.optional(),
});
export type Temperatures = z.infer<typeof temperaturesSchema>;

const fitSchema = z.object({
  temperature: z.number(),
  split_by: z.enum(['session', 'request']),
  fitted_on: z.int().describe('Labels'),
  held_out: z.int().describe('Labels'),
  before: scoreSchema.describe('On the held-out labels'),
  after: scoreSchema,
});
export type Fit = z.infer<typeof fitSchema>;

const sensorReport = z.object({
  sensor: z.string(),
  labelled: z.int(),
  questions: z.record(z.string(), questionScore),
  fits: z.object({ noul: fitSchema.optional(), choice_4: fitSchema.optional() }),
});
export type SensorReport = z.infer<typeof sensorReport>;

export const calibrationSchema = z.object({
  labelled: z.int(),
  minimum: z.int().describe('A question with fewer labels gets no figure'),
  message: z.literal(NOT_ENOUGH).optional(),
  questions: z.record(z.string(), questionScore).describe('Over all sensors, before any temperature'),
  report: z.record(z.string(), scoreSchema).describe("The same, under LGH's keys"),
  sensors: z.array(sensorReport),
  sensor: z.string().nullable().describe('The sensor in use, to which `temperatures` are fitted'),
  temperatures: temperaturesSchema.describe('Fitted; without effect until published'),
  published: temperaturesSchema,
});
export type Calibration = z.infer<typeof calibrationSchema>;
