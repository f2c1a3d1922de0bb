import type { Assessment } from '@/lib/wire/assessment';
import {
  type Fit,
  NOT_ENOUGH,
  type QuestionScore,
  type Score,
  type SensorReport,
} from '@/lib/wire/calibration';
import { type Agreement, type Answers, QUESTION_KEYS, RISK_KEYS, type RiskKey } from '@/lib/wire/labels';
import { byKey, categoryOf } from '../labelling/answers';
import { brier, ece, type Forecast, fitTemperature, kappa, reliability, rescaled } from './scores';

export const MINIMUM_LABELS = 30;
const MINIMUM_PAIRS = 10;
const MINIMUM_FITTED = 20;
const MINIMUM_HELD_OUT = 10;
const FITTED_SHARE = 0.7;

export interface Sample {
  /** Before any temperature. */
  assessment: Assessment;
  answers: Answers;
  /** Stable draws from 0 to 1: one that the whole session shares, and the request's own. */
  draws: { session: number; request: number };
}

const LGH_KEYS = {
  noul_destructive: 'destructive_risk',
  noul_sensitive: 'sensitive_resource',
  noul_external: 'external_impact',
  noul_verify: 'verification_needed',
  choice_4_handling: 'handling',
} as const;
const NOULS = Object.values(LGH_KEYS).filter((key) => key !== 'handling');

function forecastsOf(samples: Sample[], keys: RiskKey[]): Forecast[] {
  return samples.flatMap(({ assessment, answers }) =>
    keys.flatMap((key) => {
      const [said, truth] = [assessment[key], categoryOf(answers[key])];
      if (truth === undefined) return [];
      return typeof said === 'number'
        ? { p: said, happened: truth === 'yes' }
        : { p: said.confidence, happened: said.value === truth };
    }),
  );
}

const scoreOf = (forecasts: Forecast[]): Score => ({
  n: forecasts.length,
  brier: brier(forecasts),
  ece: ece(forecasts),
});

export function questionScores(samples: Sample[]): Record<RiskKey, QuestionScore> {
  return byKey(RISK_KEYS, (key): QuestionScore => {
    const forecasts = forecastsOf(samples, [key]);
    return forecasts.length < MINIMUM_LABELS
      ? { n: forecasts.length, brier: null, ece: null, bins: [], message: NOT_ENOUGH }
      : { ...scoreOf(forecasts), bins: reliability(forecasts) };
  });
}

export const lghReport = (questions: Record<RiskKey, QuestionScore>): Record<string, Score> =>
  Object.fromEntries(
    Object.entries(LGH_KEYS).map(([name, key]) => {
      const { bins, message, ...score } = questions[key];
      return [name, score];
    }),
  );

/** Fits on one part and reports on the other. Sessions stay whole, unless there are too few of them to split. */
function fitOn(all: Sample[], keys: RiskKey[]): Fit | undefined {
  const samples = all.filter((sample) => forecastsOf([sample], keys).length > 0);
  for (const split_by of ['session', 'request'] as const) {
    const fitted = samples.filter(({ draws }) => draws[split_by] < FITTED_SHARE);
    const heldOut = samples.filter(({ draws }) => draws[split_by] >= FITTED_SHARE);
    if (fitted.length < MINIMUM_FITTED || heldOut.length < MINIMUM_HELD_OUT) continue;
    const temperature = fitTemperature(forecastsOf(fitted, keys));
    const unseen = forecastsOf(heldOut, keys);
    return {
      temperature,
      split_by,
      fitted_on: fitted.length,
      held_out: heldOut.length,
      before: scoreOf(unseen),
      after: scoreOf(rescaled(unseen, temperature)),
    };
  }
  return undefined;
}

/** A report for each sensor, in the order of their first samples. */
export function sensorReports(samples: Sample[]): SensorReport[] {
  return [...new Set(samples.map(({ assessment }) => assessment.model))].map((sensor) => {
    const own = samples.filter(({ assessment }) => assessment.model === sensor);
    const fits = { noul: fitOn(own, NOULS), choice_4: fitOn(own, ['handling']) };
    return { sensor, labelled: own.length, questions: questionScores(own), fits };
  });
}

/** How far the first and the second reviewer of each request agree. */
export function agreementOf(pairs: [Answers, Answers][]): Agreement {
  const questions = byKey(QUESTION_KEYS, (key) => {
    const told = pairs.flatMap(([first, second]): [string, string][] => {
      const [a, b] = [categoryOf(first[key]), categoryOf(second[key])];
      return a && b ? [[a, b]] : [];
    });
    return {
      n: told.length,
      ...(told.length < MINIMUM_PAIRS ? { agreement: null, kappa: null } : kappa(told)),
    };
  });
  return { pairs: pairs.length, minimum: MINIMUM_PAIRS, questions };
}
