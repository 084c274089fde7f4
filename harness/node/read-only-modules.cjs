// Vite compiles its configuration into node_modules. It turns to another folder on EACCES, though not on EROFS.
const files = require("node:fs/promises");

const { mkdir } = files;
files.mkdir = (path, options) =>
  /node_modules\/\.vite-temp\/?$/.test(path)
    ? Promise.reject(Object.assign(new Error("node_modules is read-only"), { code: "EACCES" }))
    : mkdir(path, options);
