'use client';

import { Gauge } from 'lucide-react';
import { api, useAction, useApi, useCan, useFilters } from '@/components/api';
import { QUESTION_NAMES } from '@/components/labels/words';
import {
  Button,
  ButtonLink,
  Confirm,
  Empty,
  Loaded,
  Page,
  PageHeader,
  plural,
  Section,
  Segmented,
  Table,
  Td,
  Th,
} from '@/components/ui';
import type { Calibration, Fit, SensorReport, Temperatures } from '@/lib/wire/calibration';
import { RISK_KEYS } from '@/lib/wire/labels';
import { ReliabilityPlot } from './reliability-plot';

const GROUPS = [
  ['noul', 'Yes or no'],
  ['choice_4', 'Choices'],
] as const;

const sensorName = (sensor: string) => (sensor === 'builtin' ? 'Built-in heuristic' : sensor);

function Change({ fit, measure }: { fit: Fit; measure: 'brier' | 'ece' }) {
  const [before, after] = [fit.before[measure] ?? 0, fit.after[measure] ?? 0];
  return (
    <Td className="whitespace-nowrap">
      {before.toFixed(3)} → {after.toFixed(3)}
      {after > before + 0.0005 && <span className="ml-2 text-warn">worse</span>}
    </Td>
  );
}

function Publishing({ temperatures, published }: Calibration) {
  const publish = useAction((body: Temperatures) => api.put('/v1/calibration/temperatures', body), {
    quiet: true,
    done: 'Published as a new version of the policy',
  });
  const isNews = GROUPS.some(
    ([key]) => temperatures[key] !== undefined && temperatures[key] !== published[key],
  );
  return (
    <>
      {Object.keys(published).length > 0 && (
        <Confirm
          trigger={<Button variant="ghost">Remove</Button>}
          title="Remove the published temperatures?"
          description="The sensor's probabilities will count as it gives them."
          action="Remove"
          onConfirm={() => publish.mutateAsync({})}
        />
      )}
      <Confirm
        trigger={
          <Button variant="primary" disabled={!isNews}>
            Publish temperatures
          </Button>
        }
        title="Publish these temperatures?"
        description="They rescale the sensor's probabilities for new requests, in a new version of the policy. Rules are not affected."
        action="Publish"
        onConfirm={() => publish.mutateAsync({ ...published, ...temperatures })}
      />
    </>
  );
}

function Fits({ calibration, report }: { calibration: Calibration; report?: SensorReport }) {
  const isInUse = !report || report.sensor === calibration.sensor;
  return (
    <Section
      title="Temperatures"
      description={`Fitted on one part of the labels and scored on the rest. ${isInUse ? 'Nothing changes until an admin publishes them.' : 'This sensor is not the one in use.'}`}
      actions={useCan('admin') && isInUse && <Publishing {...calibration} />}
    >
      <Table label="Temperatures" className="tabular-nums">
        <thead>
          <tr>
            <Th>Questions</Th>
            <Th>Published</Th>
            <Th>Fitted</Th>
            <Th>Held-out Brier</Th>
            <Th>Held-out ECE</Th>
            <Th>Labels</Th>
          </tr>
        </thead>
        <tbody>
          {GROUPS.map(([key, name]) => {
            const fit = report?.fits[key];
            return (
              <tr key={key}>
                <Td className="whitespace-nowrap font-medium">{name}</Td>
                <Td>
                  {(isInUse && calibration.published[key]) || <span className="text-subtle">None</span>}
                </Td>
                {fit ? (
                  <>
                    <Td>{fit.temperature}</Td>
                    <Change fit={fit} measure="brier" />
                    <Change fit={fit} measure="ece" />
                    <Td className="whitespace-nowrap">
                      {fit.fitted_on} fitted, {fit.held_out} held out, split by {fit.split_by}
                    </Td>
                  </>
                ) : (
                  <Td colSpan={4} className="text-subtle">
                    Not enough labels
                  </Td>
                )}
              </tr>
            );
          })}
        </tbody>
      </Table>
    </Section>
  );
}

function Report({ calibration }: { calibration: Calibration }) {
  const [filters, setFilters] = useFilters('sensor');
  const { sensors, labelled, minimum, message, published } = calibration;
  const report =
    sensors.find(({ sensor }) => sensor === (filters.sensor || calibration.sensor)) ?? sensors[0];
  if (message || !report) {
    return (
      <>
        <Empty
          icon={Gauge}
          title="Not enough labels"
          action={<ButtonLink href="/labels">Open the desk</ButtonLink>}
        >
          {plural(labelled, 'request')} labelled so far. A question needs {minimum} answers before a figure
          means anything.
        </Empty>
        {Object.keys(published).length > 0 && <Fits calibration={calibration} />}
      </>
    );
  }
  const options = sensors.map(({ sensor }) => ({ value: sensor, label: sensorName(sensor) }));
  return (
    <>
      <Section
        title={`${sensorName(report.sensor)}, on ${plural(report.labelled, 'label')}`}
        description="Across is what the sensor said, up is how often it was so, and a larger dot holds more labels. Dots on the diagonal are well calibrated. Lower scores are better."
        actions={
          sensors.length > 1 && (
            <Segmented
              label="Sensor"
              options={options}
              value={report.sensor}
              onChange={(sensor) => setFilters({ sensor })}
            />
          )
        }
      >
        <div className="grid gap-3 sm:grid-cols-2 lg:grid-cols-3 xl:grid-cols-4">
          {RISK_KEYS.map((key) => {
            const score = report.questions[key];
            return score && <ReliabilityPlot key={key} name={QUESTION_NAMES[key]} score={score} />;
          })}
        </div>
      </Section>
      <Fits calibration={calibration} report={report} />
    </>
  );
}

export function CalibrationPage() {
  const query = useApi('/v1/calibration');
  return (
    <Page wide>
      <PageHeader
        title="Calibration"
        description="How far the sensor's probabilities match what people say."
      />
      <Loaded query={query}>{(calibration) => <Report calibration={calibration} />}</Loaded>
    </Page>
  );
}
