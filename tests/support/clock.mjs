// Preloaded into a server, it starts that process's clock at TEST_CLOCK. The embedded database reads the same one.
const realNow = Date.now;
const shift = Date.parse(process.env.TEST_CLOCK) - realNow();

Date.now = () => realNow() + shift;
globalThis.Date = new Proxy(Date, {
  construct: (target, args, newTarget) =>
    Reflect.construct(target, args.length > 0 ? args : [Date.now()], newTarget),
});
