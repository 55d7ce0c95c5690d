// Runs a program that was linked with bare.c.
const fs = require("fs");

const write = (text, size) =>
  process.stdout.write(Buffer.from(memory.buffer.slice(text, text + size)));
const module_ = new WebAssembly.Module(fs.readFileSync(process.argv[2]));
const { memory, _start } = new WebAssembly.Instance(module_, { env: { write } })
  .exports;
_start();
