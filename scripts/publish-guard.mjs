// npm runs this before it publishes a folder. A release publishes a tested tarball, which runs no scripts,
// so there is no case in which this should pass.
console.error("pi-statecraft is published only by its release workflow. Push a version tag: see docs/releasing.md.");
process.exit(1);
