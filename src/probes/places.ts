/** Where a repository keeps the probes that it declares. */
export const REPOSITORY_PROBES = ".groundwire/probes";

/** Whether a file in a folder of probes is one. Hidden files are an editor's or the system's. */
export const isProbeFile = (name: string): boolean => /^[^.].*\.(jsonc?|ya?ml|toml)$/i.test(name);
