// A plain model of one agent's requests under the operator's controls. Each verb returns the status of its reply.

const MODES = ['shadow', 'warn', 'enforce'];
const stricter = (a, b) => MODES[Math.max(MODES.indexOf(a), MODES.indexOf(b))];

/** What a policy says of `touch`, and how many must approve. It always blocks `mkfifo` and allows `ls`. */
export const POLICIES = [
  { touch: 'HUMAN_APPROVAL', quorum: 1 },
  { touch: 'HUMAN_APPROVAL', quorum: 2 },
  { touch: 'BLOCK', quorum: 1 },
  { touch: 'ALLOW', quorum: 1 },
];

export const isOpen = ({ status }) => status === 'held' || status === 'approved';

export class Model {
  requests = [];
  pauses = new Set();
  demoted = new Set();

  constructor(policy, mode) {
    this.policy = policy;
    this.mode = mode;
  }

  statusFor(command, mode, isPaused) {
    const decision = { touch: this.policy.touch, mkfifo: 'BLOCK', ls: 'ALLOW' }[command.split(' ')[0]];
    const isEnforced = mode === 'enforce';
    if (isEnforced && decision === 'BLOCK') return 'blocked';
    return isPaused || (isEnforced && decision !== 'ALLOW') ? 'held' : 'allowed';
  }

  statusToday(request) {
    return this.statusFor(request.command, stricter(request.mode, this.mode), false);
  }

  voidVotes(request, isVoid = () => true) {
    request.voided += request.votes.filter(isVoid).length;
    request.votes = request.votes.filter((person) => !isVoid(person));
  }

  /** The earlier requests that a retry may join. */
  joinable(command) {
    if (this.mode !== 'enforce' && this.pauses.size === 0) return [];
    return this.requests.filter(
      (earlier) =>
        (isOpen(earlier) || (earlier.status === 'denied' && !earlier.isOver)) &&
        [earlier.command, earlier.original].includes(command),
    );
  }

  add(id, command) {
    const { mode, pauses } = this;
    const status = this.statusFor(command, mode, pauses.size > 0);
    const standing = { status, mode, wasHeld: status === 'held', forPause: pauses.size > 0 };
    this.requests.push({
      id,
      command,
      original: command,
      ...standing,
      votes: [],
      voided: 0,
    });
  }

  refusalOf(request, person) {
    if (this.demoted.has(person)) return 403;
    return request.status === 'held' ? undefined : 409;
  }

  approve(request, person, command = request.command) {
    const refusal = this.refusalOf(request, person);
    if (refusal) return refusal;
    if (command !== request.command) {
      if (this.statusFor(command, 'enforce', false) === 'blocked') return 409;
      this.voidVotes(request);
      Object.assign(request, { command, mode: 'enforce', forPause: false });
    }
    if (request.votes.includes(person) && request.votes.length < this.policy.quorum) return 409;
    if (this.statusToday(request) === 'blocked') request.status = 'blocked';
    else {
      // Where a lowered quorum is met already, approving again confirms it.
      this.voidVotes(request, (voter) => voter === person);
      if (request.votes.push(person) >= this.policy.quorum) request.status = 'approved';
    }
    return 200;
  }

  deny(request, person) {
    const refusal = this.refusalOf(request, person);
    if (!refusal) Object.assign(request, { status: 'denied', votes: [...request.votes, person] });
    return refusal ?? 200;
  }

  lift(request) {
    if (request.status !== 'denied') return 409;
    request.isOver = true;
    return 200;
  }

  redeem(request, command) {
    if (request.status !== 'approved' || request.command !== command || this.pauses.size > 0) return 409;
    request.status = this.statusToday(request) === 'blocked' ? 'blocked' : 'redeemed';
    return request.status === 'redeemed' ? 200 : 409;
  }

  withdraw(request) {
    if (isOpen(request)) request.status = 'withdrawn';
    return request.status === 'withdrawn' ? 200 : 409;
  }

  expire(request) {
    Object.assign(request, isOpen(request) ? { status: 'expired' } : { isOver: true });
  }

  resume(pause) {
    if (!this.pauses.delete(pause) || this.pauses.size > 0) return;
    for (const request of this.requests.filter(({ status, forPause }) => status === 'held' && forPause)) {
      const status = this.statusToday(request);
      const mode = stricter(request.mode, this.mode);
      Object.assign(request, { status, mode, forPause: false });
      if (status !== 'held') this.voidVotes(request);
    }
  }

  revoke() {
    for (const request of this.requests) this.withdraw(request);
  }

  toggleRole(person) {
    if (this.demoted.delete(person)) return 'operator';
    this.demoted.add(person);
    for (const request of this.requests.filter(({ status }) => status === 'held'))
      this.voidVotes(request, (voter) => voter === person);
    return 'viewer';
  }
}
