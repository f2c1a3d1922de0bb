import { isRecord } from '@/lib/core/json';
import { sensorStateOf } from '@/lib/engine/state';
import { maskText } from '@/lib/masking';
import type { Policy } from '@/lib/policy/document';
import { QUESTIONS, readAnswers } from '@/lib/policy/questions';
import type { Proposal } from '@/lib/wire/proposal';
import type { Context } from '@/lib/wire/verdict';
import { type Endpoint, endpointFor, failureOf, postJson } from './endpoint';

type SensorSettings = Policy['sensor'];
type Answer = NonNullable<Context['sensor']>;

const PROTOCOLS = {
  laya: { url: 'http://127.0.0.1:8000', path: '/v1/systemone' },
  lgh: { url: 'http://127.0.0.1:8765', path: '/predict' },
};

/** Puts the seven questions to the sensor at an endpoint. The answers are raw: the engine applies temperatures. */
async function callSensor(endpoint: Endpoint, proposal: Proposal, policy: Policy): Promise<Answer> {
  const { provider, model, timeout_seconds } = policy.sensor;
  if (provider === 'builtin') return { error: 'no outside sensor is set up' };
  try {
    const body = {
      state: sensorStateOf(proposal, policy),
      questions: QUESTIONS,
      ...(provider === 'laya' && { model }),
    };
    const started = performance.now();
    const reply = await postJson(endpoint, PROTOCOLS[provider].path, body, {
      timeoutSeconds: timeout_seconds,
    });
    if (!isRecord(reply)) return { error: 'its reply is not a JSON object' };
    const named =
      typeof reply.model === 'string' && /^[\w./:@ -]{1,200}$/.test(reply.model) ? reply.model : model;
    const assessment = readAnswers(reply.answers, maskText(named));
    return 'error' in assessment
      ? assessment
      : { ...assessment, latency_ms: Math.round(performance.now() - started) };
  } catch (error) {
    return { error: failureOf(error) };
  }
}

function sensorEndpoint({ provider, url }: SensorSettings): Endpoint {
  const usual = PROTOCOLS[provider === 'lgh' ? 'lgh' : 'laya'].url;
  const key = provider === 'laya' ? process.env.LAYA_API_KEY : undefined;
  return endpointFor({ url: process.env.DOORWARD_SENSOR_URL || usual, key }, url);
}

/** Asks the policy's outside sensor. It never throws: a failure is an answer, and holds what is enforced. */
export function askSensor(proposal: Proposal, policy: Policy, _context?: Context): Promise<Answer> {
  return callSensor(sensorEndpoint(policy.sensor), proposal, policy);
}
