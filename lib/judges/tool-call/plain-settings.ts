import { MASK } from '@/lib/masking';

// A `.env` file holds plain settings beside its secrets. They are told apart by name.

const SENSITIVE =
  /SECRET|TOKEN|PASS|PWD|KEY|CRED|AUTH|PRIVATE|SALT|SIGN|CERT|DSN|HOOK|COOKIE|SESSION|TLS|SSL|CSRF|SECUR|DOORWARD/i;
const PLAIN_NAME =
  /(?:^|_)(?:PORT|HOST|HOSTNAME|ENV|ENVIRONMENT|DEBUG|VERBOSE|LEVEL|MODE|MODEL|REGION|LOCALE|TZ|TIMEZONE|TIMEOUT|VERSION|PROVIDER|DIR|LIMIT|(?:DIS|EN)ABLED?|(?:APP|DB|DATABASE|PROJECT|SERVICE)_NAME|(?:BASE|APP|API|SITE|PUBLIC|FRONTEND|BACKEND)_URL)$|^(?:ENABLE|DISABLE|FEATURE|USE)_[A-Z]/;

/** Whether a search pattern names only settings such as `PORT`, or a port's number. */
export function matchesOnlyPlainSettings(pattern: string, anyCase: boolean): boolean {
  if (pattern.length > 300) return false;
  const [, before = '', group, after = ''] = /^(\^?)\\?\((.*?)\\?\)(=?)$/.exec(pattern) ?? [];
  return (group ?? pattern).split(/\\?\|/).every((choice) => {
    const [, start, name = ''] = /^(\^?)(\w+)(?:=(?:\.\*)?)?$/.exec(before + choice + after) ?? [];
    // In any case and anywhere, `port` is also in `export`.
    if (anyCase && !start) return false;
    return (
      /^\d{4,5}$/.test(name) ||
      (PLAIN_NAME.test(anyCase ? name.toUpperCase() : name) && !SENSITIVE.test(name))
    );
  });
}

/** A line that sets a switch, a number or a level, and leads nowhere. */
export function isPlainSetting(line: string): boolean {
  const [, name, value = ''] = /^(?:export )?(\w{1,100})=["']?([^"']{0,20})["']?$/.exec(line.trim()) ?? [];
  if (!name || SENSITIVE.test(name)) return false;
  // Every value bound for a `.env` file is masked. What the real one showed, the verdict already carries.
  if (value === MASK) return true;
  return /^(?:true|false|on|off|yes|no|\d{1,6}|debug|info|warn|error|trace|development|test|local)$/i.test(
    value,
  );
}
