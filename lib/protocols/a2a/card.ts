import { isLegacy, LEGACY_VERSION } from './legacy';

export const A2A_VERSION = '1.0';

const EXAMPLE = { kind: 'tool_call', tool: 'Bash', input: { command: 'git push origin main' } };

/**
 * It names no tenant. A caller that names no version of A2A may read either, so its card has the fields of both.
 */
export function agentCard(url: string, version: string, callerVersion: string | null) {
  const description = 'A Doorward key with the request scope';
  const legacy = isLegacy(callerVersion) || undefined;
  return {
    name: 'Doorward',
    description: 'Judges what an agent proposes, holds the risky for a person, and records it all.',
    version,
    supportedInterfaces: [A2A_VERSION, LEGACY_VERSION].map((protocolVersion) => ({
      url: `${url}/a2a`,
      protocolBinding: 'JSONRPC',
      protocolVersion,
    })),
    ...(legacy && {
      url: `${url}/a2a`,
      protocolVersion: `${LEGACY_VERSION}.0`,
      preferredTransport: 'JSONRPC',
      security: [{ key: [] }],
    }),
    capabilities: { streaming: false, pushNotifications: false },
    securitySchemes: {
      key: {
        httpAuthSecurityScheme: { scheme: 'Bearer', description },
        ...(legacy && { type: 'http', scheme: 'Bearer', description }),
      },
    },
    securityRequirements: [{ schemes: { key: { list: [] } } }],
    defaultInputModes: ['application/json', 'text/plain'],
    defaultOutputModes: ['application/json', 'text/plain'],
    skills: [
      {
        id: 'propose',
        name: 'Propose an action',
        description:
          'Send a proposal as a data part: a tool call, answer, memory write, app action or run. The task is ' +
          'completed if it may go ahead, rejected if not, and auth-required while a person decides.',
        tags: ['approval', 'policy', 'audit'],
        examples: [JSON.stringify(EXAMPLE)],
      },
      {
        id: 'redeem',
        name: 'Redeem an approval',
        description: 'On an input-required task, send what you are about to do. It completes the task, once.',
        tags: ['approval'],
        examples: [JSON.stringify({ redeem: EXAMPLE })],
      },
    ],
  };
}
