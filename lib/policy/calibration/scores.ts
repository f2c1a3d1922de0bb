import type { Bin } from '@/lib/wire/calibration';
import { applyTemperature } from '../reducer';

/** A probability that the sensor gave, and whether the thing was so. */
export interface Forecast {
  p: number;
  happened: boolean;
}

const BINS = 10;

const mean = <T>(items: T[], measure: (item: T) => number) =>
  items.reduce((sum, item) => sum + measure(item), 0) / items.length;

export const brier = (forecasts: Forecast[]): number =>
  mean(forecasts, ({ p, happened }) => (p - Number(happened)) ** 2);

export function reliability(forecasts: Forecast[]): Bin[] {
  const bins = Array.from({ length: BINS }, (): Forecast[] => []);
  for (const forecast of forecasts) bins[Math.min(BINS - 1, Math.floor(forecast.p * BINS))]?.push(forecast);
  return bins
    .filter((bin) => bin.length > 0)
    .map((bin) => ({
      n: bin.length,
      predicted: mean(bin, ({ p }) => p),
      observed: mean(bin, ({ happened }) => Number(happened)),
    }));
}

export const ece = (forecasts: Forecast[]): number =>
  reliability(forecasts).reduce((sum, bin) => sum + bin.n * Math.abs(bin.predicted - bin.observed), 0) /
  forecasts.length;

export const rescaled = (forecasts: Forecast[], temperature: number): Forecast[] =>
  forecasts.map(({ p, happened }) => ({ p: applyTemperature(p, temperature), happened }));

/** Of 0.1 to 5.0 in tenths, the temperature with the lowest Brier score; 1 where none does better. */
export function fitTemperature(forecasts: Forecast[]): number {
  let best = { temperature: 1, score: brier(forecasts) };
  for (let tenths = 1; tenths <= 50; tenths++) {
    const temperature = tenths / 10;
    const score = mean(
      forecasts,
      ({ p, happened }) => (applyTemperature(p, temperature) - Number(happened)) ** 2,
    );
    if (score < best.score) best = { temperature, score };
  }
  return best.temperature;
}

/** Cohen's kappa. Null where chance alone gives full agreement, as when all answers are the same. */
export function kappa(pairs: [string, string][]): { agreement: number; kappa: number | null } {
  const agreement = mean(pairs, ([first, second]) => Number(first === second));
  const share = (side: 0 | 1, category: string) => mean(pairs, (pair) => Number(pair[side] === category));
  let chance = 0;
  for (const category of new Set(pairs.flat())) chance += share(0, category) * share(1, category);
  return { agreement, kappa: chance === 1 ? null : (agreement - chance) / (1 - chance) };
}
