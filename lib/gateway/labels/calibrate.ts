import { type Actor, requireScope } from '@/lib/auth/actor';
import {
  lghReport,
  MINIMUM_LABELS,
  questionScores,
  type Sample,
  sensorReports,
} from '@/lib/policy/calibration/report';
import { type Calibration, NOT_ENOUGH, type Temperatures } from '@/lib/wire/calibration';
import { amendPolicy } from '../oversight/amend-policy';
import { policyAt } from '../policy/stored-policy';
import { labelledPages } from './labelled';

export async function calibrate(actor: Actor): Promise<Calibration> {
  requireScope(actor, 'read', 'label');
  const samples: Sample[] = [];
  let labelled = 0;
  for await (const page of labelledPages(actor.tenantId)) {
    labelled += page.length;
    for (const { item, label, draws } of page)
      if (item.assessment && 'handling' in label.answers)
        samples.push({ assessment: item.assessment, answers: label.answers, draws });
  }
  const { sensor } = await policyAt(actor.tenantId, actor.policyVersion);
  const questions = questionScores(samples);
  // Newest first, so that of several outside models the one in use now is found.
  const sensors = sensorReports(samples.reverse());
  const inUse = sensors.find((report) => (report.sensor === 'builtin') === (sensor.provider === 'builtin'));
  return {
    labelled,
    minimum: MINIMUM_LABELS,
    message: Object.values(questions).every(({ message }) => message) ? NOT_ENOUGH : undefined,
    questions,
    report: lghReport(questions),
    sensors,
    sensor: inUse?.sensor ?? null,
    temperatures: { noul: inUse?.fits.noul?.temperature, choice_4: inUse?.fits.choice_4?.temperature },
    published: sensor.temperatures,
  };
}

/** Makes a new version of the policy with these temperatures. None takes the published ones back. */
export const publishTemperatures = (actor: Actor, temperatures: Temperatures) =>
  amendPolicy(actor, ['sensor', 'temperatures'], temperatures, 'Set the temperatures from calibration');
