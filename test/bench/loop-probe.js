// Loaded into the server under test. At each signal it tells the longest that its event loop stood still since the last.
let [longest, last] = [0, performance.now()];

function beat() {
  const now = performance.now();
  [longest, last] = [Math.max(longest, now - last), now];
}

setInterval(beat, 2).unref();
process.on('SIGUSR2', () => {
  beat();
  console.error(`stall ${longest}`);
  longest = 0;
});
