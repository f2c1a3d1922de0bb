import clsx from 'clsx';
import { Badge, MarkedText } from '@/components/ui';
import type { Bounds, Frame, FrameNode } from '@/lib/wire/frames';

const MOST_DRAWN = 2000;
const MARGIN = 14;

interface FrameViewProps {
  frame: Frame;
  /** The action to mark. */
  targetId?: string;
  /** An earlier frame: text that differs from it is marked. */
  since?: Frame | null;
}

function around(nodes: FrameNode[]): Bounds {
  const x = Math.min(...nodes.map(({ bounds }) => bounds.x)) - MARGIN;
  const y = Math.min(...nodes.map(({ bounds }) => bounds.y)) - MARGIN;
  const right = Math.max(...nodes.map(({ bounds }) => bounds.x + bounds.width)) + MARGIN;
  const bottom = Math.max(...nodes.map(({ bounds }) => bounds.y + bounds.height)) + MARGIN;
  return { x, y, width: right - x, height: bottom - y };
}

/** Each element worth drawing, with its words: a control's own text stands in for its label. */
function drawable({ geometry: { nodes } }: Frame, targetId: string | undefined): FrameNode[] {
  const shown: FrameNode[] = [];
  for (const [index, node] of nodes.entries()) {
    const next = nodes[index + 1];
    const hasInside = next !== undefined && next.path.length > node.path.length && next.visible;
    const isTarget = targetId !== undefined && node.actionId === targetId;
    if (!node.visible || (shown.length >= MOST_DRAWN && !isTarget)) continue;
    if (node.interactive) shown.push(hasInside && next.name ? { ...node, name: undefined } : node);
    else if (!hasInside && (node.name || node.kind === 'image')) shown.push(node);
  }
  return shown;
}

function Element({ node, changed }: { node: FrameNode; changed: boolean }) {
  const { bounds, name, role, interactive, enabled } = node;
  const centred = role === 'button';
  const size = Math.min(role === 'heading' ? 18 : 13, bounds.height * 0.8);
  return (
    <g opacity={enabled ? 1 : 0.5}>
      {changed && <rect {...bounds} rx={3} className="fill-ok/15" />}
      {(interactive || node.kind === 'image') && (
        <rect
          {...bounds}
          rx={5}
          strokeDasharray={enabled ? undefined : 3}
          className="fill-raised stroke-line-strong"
        />
      )}
      {name && (
        <svg {...bounds} aria-hidden>
          <text
            x={centred ? '50%' : interactive ? 6 : 2}
            y="50%"
            textAnchor={centred ? 'middle' : 'start'}
            dominantBaseline="central"
            fontSize={size}
            className={clsx(interactive || role === 'heading' ? 'fill-fg font-medium' : 'fill-muted')}
          >
            {name}
          </text>
        </svg>
      )}
    </g>
  );
}

/** A frame as a wireframe, drawn from its layout. One with no layout is shown as its list of actions. */
export function FrameView({ frame, targetId, since }: FrameViewProps) {
  const nodes = drawable(frame, targetId);
  const target = frame.actions.find(({ id }) => id === targetId);
  if (nodes.length === 0) {
    return (
      <ul className="flex flex-wrap gap-2 rounded-lg border bg-sunken p-3 text-sm">
        {frame.actions.length === 0 && (
          <li className="text-subtle">This frame has no layout and no actions.</li>
        )}
        {frame.actions.map(({ id, title, enabled }) => (
          <li
            key={id}
            className={clsx(
              'flex items-center gap-2 rounded-md border bg-raised px-2.5 py-1',
              id === targetId && 'border-lamp',
            )}
          >
            <MarkedText text={title} prose />
            {id === targetId && <Badge tone="warn">Target</Badge>}
            {!enabled && <Badge>Disabled</Badge>}
          </li>
        ))}
      </ul>
    );
  }
  const view = around(nodes);
  const earlier =
    since && since.route === frame.route && new Map(since.geometry.nodes.map(({ id, name }) => [id, name]));
  const words = nodes.flatMap(({ name }) => name ?? []).slice(0, 60);
  return (
    <div className="rounded-lg border bg-sunken">
      <svg
        role="img"
        aria-label={`${target ? `The target is ${target.title}. ` : ''}The frame shows: ${words.join(', ')}`}
        viewBox={`${view.x} ${view.y} ${view.width} ${view.height}`}
        width={view.width * 1.15}
        className="mx-auto block h-auto max-h-[32rem] max-w-full"
      >
        {nodes.map((node) => (
          <Element
            key={node.id}
            node={node}
            changed={Boolean(earlier && node.name && earlier.get(node.id) !== node.name)}
          />
        ))}
        {target && target.bounds.width > 0 && (
          <rect
            data-target={target.id}
            x={target.bounds.x - 3}
            y={target.bounds.y - 3}
            width={target.bounds.width + 6}
            height={target.bounds.height + 6}
            rx={7}
            strokeWidth={2.5}
            vectorEffect="non-scaling-stroke"
            className="fill-lamp/15 stroke-lamp"
          />
        )}
      </svg>
    </div>
  );
}
