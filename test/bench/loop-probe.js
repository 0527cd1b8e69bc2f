// Loaded into the server under test. At each signal it tells the longest that its event loop stood still since the last.
let [longest, last] = [0, performance.now()];

function beat() {
  const now = performance.now();
  [longest, last] = [Math.max(longest, now - last), now];
}

const beating = setInterval(beat, 2).unref();
// With this beating, the server is never idle.
process.on('SIGWINCH', () => clearInterval(beating));
process.on('SIGUSR2', () => {
  beat();
  console.error(`stall ${longest}`);
  longest = 0;
});
