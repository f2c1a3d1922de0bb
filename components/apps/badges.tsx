import { Badge, humanize } from '@/components/ui';
import type { Tone } from '@/components/ui/words';
import type { Check, Risk } from '@/lib/wire/frames';

const RISK_TONES: Record<Risk, Tone> = {
  read: 'neutral',
  write: 'neutral',
  external: 'warn',
  destructive: 'danger',
};
const CHECK_TONES: Record<Check['result'], Tone> = { passed: 'ok', failed: 'danger', unchecked: 'neutral' };

export const RiskBadge = ({ risk }: { risk: Risk }) => (
  <Badge tone={RISK_TONES[risk]}>{humanize(risk)}</Badge>
);

export const CheckBadge = ({ result }: Pick<Check, 'result'>) => (
  <Badge tone={CHECK_TONES[result]}>{humanize(result)}</Badge>
);
