import { frameOf, readScreen } from '@/lib/frames/screen';
import { type Frame, type FrameBody, type FrameInput, frameBody } from '@/lib/wire/frames';

/** An app that draws faster than its frames can be sent loses the oldest unsent ones. */
const MAX_UNSENT = 16;

interface Unsent {
  body: FrameBody;
  frame: Frame;
}

/** Sends an app's frames in order, in the background. */
export class FramePublisher {
  /** The app's latest frame as it drew it, secrets included. */
  shown: Frame | undefined;
  /** The latest frame as the gateway stored it. */
  stored: Frame | undefined;
  private readonly unsent: Unsent[] = [];
  private sending: Promise<void> | undefined;
  private refusal: unknown;
  private count = 0;

  constructor(
    private readonly sessionId: string,
    private readonly send: (body: FrameBody) => Promise<Frame>,
    private readonly onError: (error: unknown) => void,
  ) {}

  /** The frame's id is the one that the gateway is expected to give, and is corrected if it gives another. */
  publish(input: FrameInput): Frame {
    const parsed = frameBody.safeParse({ ...input, sessionId: this.sessionId });
    if (!parsed.success) {
      const faults = parsed.error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`);
      throw new TypeError(`The frame is not valid. ${faults.join('; ')}`);
    }
    // A copy, because the app goes on changing its state while the frame waits its turn.
    const body: FrameBody = JSON.parse(JSON.stringify(parsed.data));
    const screen = readScreen(body);
    const frame = frameOf(screen, body.id ?? this.idOf(++this.count), new Date().toISOString());
    if (this.unsent.push({ body, frame }) > MAX_UNSENT) this.unsent.shift();
    this.shown = frame;
    this.sending ??= this.drain();
    return frame;
  }

  /** The unsent frame with this id, whose id may yet change. */
  pending(id: string | undefined): Frame | undefined {
    return this.unsent.find(({ frame }) => frame.id === id)?.frame;
  }

  /** Resolves once the gateway holds the latest frame; rejects if it refused that. */
  async flush(): Promise<void> {
    while (this.sending) await this.sending;
    if (this.refusal) throw this.refusal;
  }

  private idOf(number: number | ''): string {
    return `${this.sessionId}:frame:${number}`;
  }

  private async drain(): Promise<void> {
    for (let next = this.unsent[0]; next; next = this.unsent[0]) {
      try {
        this.stored = await this.send(next.body);
        this.refusal = undefined;
        next.frame.id = next.frame.geometry.id = this.stored.id;
      } catch (error) {
        this.refusal = error;
        this.onError(error);
      }
      if (this.unsent[0] === next) this.unsent.shift();
      const number = Number(this.stored?.id.replace(this.idOf(''), ''));
      this.count = Number.isInteger(number) ? number + this.unsent.length : this.count;
    }
    this.sending = undefined;
  }
}
