'use client';

import { Dialog, Kbd, Switch, useModKey, usePreference } from '@/components/ui';

export function KeyList({ open, close }: { open: boolean; close: () => void }) {
  const mod = useModKey();
  const [singleKeys, setSingleKeys] = usePreference('single-keys');
  const shortcuts: [string, string[]][] = [
    ['Next, previous', ['J', 'K']],
    ['Open, cancel or go back', ['Enter', 'Esc']],
    ['Start to approve', ['A']],
    ['Start to deny', ['R']],
    ['Edit', ['E']],
    ['Confirm the denial or label', [mod, 'Enter']],
    ['Confirm the approval or edit', [mod, 'Shift', 'Enter']],
    ['Show or hide the changes', ['D']],
    ['Show new arrivals', ['N']],
    ['Pick a label, skip', ['1–9', 'S']],
    ['Label as routine and safe, or cannot tell', ['R', 'C']],
    ['Undo the last label', ['U']],
    ['Search this page', ['/']],
    ['Search or go to', [mod, 'K']],
    ['This list', ['?']],
  ];
  return (
    <Dialog
      title="Keyboard shortcuts"
      description="No single key approves or denies a request."
      open={open}
      onOpenChange={close}
    >
      <dl className="divide-y border-y text-sm">
        {shortcuts.map(([action, keys]) => (
          <div key={action} className="flex h-9 items-center justify-between">
            <dt>{action}</dt>
            <dd className="flex gap-1">
              <span className="md:sr-only">{keys.join(' ')}</span>
              {keys.map((key) => (
                <Kbd key={key}>{key}</Kbd>
              ))}
            </dd>
          </div>
        ))}
      </dl>
      <Switch label="Use single-key shortcuts" checked={singleKeys} onCheckedChange={setSingleKeys} />
    </Dialog>
  );
}
