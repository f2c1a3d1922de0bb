import { createHttp } from '@/lib/client/sdk/http';
import { type Calibration, NOT_ENOUGH, type SensorReport } from '@/lib/wire/calibration';
import { parseCommand } from '../args';
import { connectionFlags, connectionFrom } from '../connection';
import { counted } from '../plural';
import { paint, print, printJson, printTable, warn } from '../terminal';
import { writeOutput } from './output';

const figure = (value: number | null) => value?.toFixed(3) ?? '';

function printSensor({ sensor, labelled, questions, fits }: SensorReport): void {
  print(paint('bold', `${sensor}: ${counted(labelled, 'label')}`));
  const rows = Object.entries(questions).map(([key, { n, brier, ece, message }]) => [
    key,
    String(n),
    message ?? figure(brier),
    figure(ece),
  ]);
  printTable([['Question', 'Labels', 'Brier', 'ECE'], ...rows], '  ');
  for (const [name, { temperature, held_out, before, after }] of Object.entries(fits)) {
    const change = `Brier ${figure(before.brier)} to ${figure(after.brier)}`;
    print(`  Temperature ${name}: ${temperature} (${change} on ${counted(held_out, 'held-out label')})`);
  }
}

export async function run(args: string[]): Promise<number> {
  const { values } = parseCommand(args, {
    json: { type: 'boolean' },
    output: { type: 'string' },
    publish: { type: 'boolean' },
    ...connectionFlags,
  });
  const http = createHttp(connectionFrom(values));
  const calibration = await http.json<Calibration>('GET', '/v1/calibration', { timeoutMs: 0 });
  const { message, labelled, minimum, sensors, temperatures, published } = calibration;
  if (values.output) await writeOutput(values.output, [`${JSON.stringify(calibration, null, 2)}\n`]);
  if (values.json) printJson(calibration, 2);
  else if (message) print(`No figures, ${message}: ${labelled} so far, and a question needs ${minimum}.`);
  else for (const sensor of sensors) printSensor(sensor);
  if (!values.publish) return 0;

  if (Object.keys(temperatures).length === 0) throw new Error(`Nothing was published: ${NOT_ENOUGH}.`);
  const body = { ...published, ...temperatures };
  const { version } = await http.json<{ version: number }>('PUT', '/v1/calibration/temperatures', { body });
  warn(`Published as version ${version} of the policy.`);
  return 0;
}
