import { Options } from './options';
import { resolvePath } from './paths';
import type { Scope } from './scope';
import type { Command } from './types';

function changeFolder(target: string | undefined, scope: Scope): void {
  const { holes, surroundings } = scope.session;
  const previous = scope.variables.get('OLDPWD')?.[0] ?? holes.add({ label: '$OLDPWD' });
  scope.variables.set('OLDPWD', [scope.cwd]);
  scope.cwd = target === '-' ? previous : resolvePath(target ?? '~', scope.cwd, surroundings.home);
}

function readInto(names: string[], stdin: string | undefined, scope: Scope): void {
  const line = stdin?.trim() ?? '';
  for (const name of names) {
    const known = names.length === 1 && line !== '' && !line.includes('\n');
    scope.variables.set(name, [known ? line : scope.session.holes.add({ label: `$${name}` })]);
  }
}

/** Applies the commands that change the shell's own state. */
export function applyBuiltin({ program, args, stdin }: Command, scope: Scope): void {
  const operands = (valued = '') => new Options(args, valued).operands;
  switch (program) {
    case 'cd':
    case 'chdir':
    case 'pushd':
    case 'set-location':
    case 'push-location':
      changeFolder(
        operands().find((arg) => arg !== '/d'),
        scope,
      );
      break;
    case 'popd':
    case 'pop-location':
      changeFolder('-', scope);
      break;
    case 'export':
    case 'declare':
    case 'typeset':
    case 'local':
    case 'readonly':
      for (const operand of operands()) {
        const [name = '', ...value] = operand.split('=');
        // A plain `NAME=value` has been assigned already, and arrives as `NAME=`.
        if (value.join('=') !== '') scope.variables.set(name, [value.join('=')]);
        if ((program === 'export' || args.includes('-x')) && scope.variables.has(name))
          scope.exported.add(name);
      }
      break;
    case 'unset':
      for (const name of operands()) scope.variables.set(name, ['']);
      break;
    case 'read':
      readInto(operands('-d -n -N -p -t -u'), stdin, scope);
      break;
    case 'mapfile':
    case 'readarray':
      readInto(operands('-d -n -O -s -u'), stdin, scope);
      break;
    case 'printf':
      if (args[0] === '-v') readInto(args.slice(1, 2), undefined, scope);
      break;
    case 'set':
      if (args[0] === '--') scope.variables.set('@', args.slice(1));
      break;
    case 'shift': {
      const params = scope.variables.get('@');
      scope.session.spend(params?.length ?? 0);
      if (params) scope.variables.set('@', params.slice(Number(args[0] ?? 1)));
      break;
    }
    case 'alias':
      for (const operand of operands()) {
        const equals = operand.indexOf('=');
        if (equals > 0) scope.session.aliases.set(operand.slice(0, equals), operand.slice(equals + 1));
      }
      break;
  }
}
