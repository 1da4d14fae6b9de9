// Node.js loads this at its start. If the program then throws, the exit code is 255 in place of 1.
process.on("uncaughtExceptionMonitor", (crash) => {
  if (process.listenerCount("uncaughtException") === 0) {
    console.error(crash);
    process.exit(255);
  }
});
