// Timers that move only when a test says so. Node 18's own mock does not reach performance.now().

export function stopTime(context) {
  const timers = new Set();
  let now = 0;
  context.mock.method(performance, "now", () => now);
  context.mock.method(globalThis, "clearTimeout", (timer) => timers.delete(timer));
  context.mock.method(globalThis, "setTimeout", (run, ms) => {
    const timer = { run, at: now + Math.max(ms, 0) };
    timers.add(timer);
    return timer;
  });
  const settle = () => new Promise(setImmediate);
  const first = () => [...timers].sort((one, other) => one.at - other.at)[0];
  return async function pass(ms) {
    const end = now + ms;
    await settle();
    for (let timer = first(); timer?.at <= end; timer = first()) {
      timers.delete(timer);
      now = timer.at;
      timer.run();
      await settle();
    }
    now = end;
  };
}
