import { existsSync, readdirSync, readlinkSync } from "node:fs";
import type { Mount, Provision } from "./job.ts";
import { entryAt } from "./paths.ts";

export const SYSTEM_FOLDERS = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc/alternatives", "/nix/store"];
export const SYSTEM_PATH = ["/usr/local/bin", "/usr/bin", "/bin", "/usr/local/sbin", "/usr/sbin", "/sbin"];

/** npm and other tools keep machine-wide settings here, and with them tokens. */
export const MASKED_FOLDERS = ["/usr/etc", "/usr/local/etc"];

/** What programs need of /etc in order to start. The rest may hold credentials. */
const NEEDED_SETTINGS =
  /^(ld\.so\..*|java.*|python3.*|perl|php|fonts|terminfo|mime\.types|protocols|services|os-release|debian_version|magic.*|ca-certificates|crypto-policies)$/;
const NEEDED_PARTS = [
  "ssl/certs",
  "ssl/cert.pem",
  "ssl/openssl.cnf",
  "pki/tls/certs",
  "pki/ca-trust",
  "maven/m2.conf",
  "maven/logging",
];

const inPlace = (path: string): Mount => ({ from: path, at: path });

/** The operating system's programs and libraries. */
export function systemProvision(): Provision {
  const links = SYSTEM_FOLDERS.filter((path) => entryAt(path)?.isSymbolicLink());
  const settings = [...readdirSync("/etc").filter((name) => NEEDED_SETTINGS.test(name)), ...NEEDED_PARTS];
  return {
    mounts: [...SYSTEM_FOLDERS.filter((path) => !links.includes(path)), ...settings.map((name) => `/etc/${name}`)]
      .filter((path) => existsSync(path))
      .map(inPlace),
    links: links.map((at) => ({ at, target: readlinkSync(at) })),
    path: SYSTEM_PATH,
  };
}

const CERTIFICATE_VARIABLES =
  /^(SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS|(REQUESTS|CURL)_CA_BUNDLE|PIP_CERT|GIT_SSL_CAINFO)$/;

/** What it takes to use the host's network: its resolver, and the authorities that the user trusts. */
export function networkProvision(): Provision {
  const certificates = Object.entries(process.env).flatMap(([name, path]): [string, string][] =>
    CERTIFICATE_VARIABLES.test(name) && path?.startsWith("/") ? [[name, path]] : [],
  );
  return {
    mounts: ["/etc/resolv.conf", "/etc/hosts", "/etc/gai.conf", ...certificates.map(([, path]) => path)]
      .filter((path) => existsSync(path))
      .map(inPlace),
    env: Object.fromEntries(certificates),
  };
}
