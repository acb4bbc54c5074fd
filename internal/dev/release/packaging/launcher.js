#!/usr/bin/env node
// Runs the program in the optional package that npm chose for this machine.
'use strict';

const { spawn } = require('node:child_process');
const { constants } = require('node:os');
const { isatty } = require('node:tty');
const { optionalDependencies } = require('./package.json');

function fail(message) {
  console.error(`axwright: ${message}`);
  process.exit(1);
}

function findProgram() {
  const name = `@axwright/${process.platform}-${process.arch}`;
  if (!(name in optionalDependencies)) fail(`there is no build for ${process.platform} on ${process.arch}. Build it from source with Go.`);
  try {
    return require.resolve(`${name}/axwright${process.platform === 'win32' ? '.exe' : ''}`);
  } catch {
    return fail(`the package ${name} is missing. Install axwright again on this machine, without --omit=optional.`);
  }
}

// Listen first: a signal between the two would end the launcher and leave the program running.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT']) {
  // A terminal sends Ctrl+C to both of us, and a second one would cut the program's shutdown short.
  const reachesBoth = signal === 'SIGINT' && (isatty(0) || process.platform === 'win32');
  process.on(signal, () => reachesBoth || child.kill(signal));
}
const child = spawn(findProgram(), process.argv.slice(2), { stdio: 'inherit' });
child.on('error', (error) => fail(error.message));
child.on('exit', (code, signal) => process.exit(code ?? 128 + constants.signals[signal]));
