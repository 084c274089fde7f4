import { unescape } from "node:querystring";
import { download, downloadText } from "../../http.ts";
import { InputError } from "../../repo/errors.ts";
import { hashOf } from "../hashes.ts";
import type { Hashes, PublishedFile } from "../result.ts";

/** A registry's unsigned word on one file. */
export interface Listing extends Pick<PublishedFile, "name" | "hashes" | "uploadedAt" | "yanked" | "deprecated"> {
  readonly url: string;
  readonly attestationUrl: string | undefined;
  readonly commit?: string | undefined;
}

export class Registry {
  /** Without credentials, and with a closing slash. */
  readonly address: URL;
  private readonly authorization: string | undefined;

  constructor(written: string) {
    const url = URL.parse(written.replace(/\/*$/, "/"));
    if (!url || !/^https?:$/.test(url.protocol))
      throw new InputError("a registry's address starts with https:// or http://");
    const credentials = Buffer.from(unescape(`${url.username}:${url.password}`)).toString("base64");
    this.authorization = url.username || url.password ? `Basic ${credentials}` : undefined;
    url.username = url.password = "";
    this.address = url;
  }

  /** Undefined if there is nothing at the address, which may be relative to the registry's. */
  text(address: string, accept: string, optional = [404]): Promise<string | undefined> {
    return downloadText(this.resolve(address), { headers: { ...this.credentialsFor(address), accept }, optional });
  }

  hash(address: string): Promise<Hashes | undefined> {
    const headers = { ...this.credentialsFor(address), "accept-encoding": "identity" };
    return download(this.resolve(address), { headers }, hashOf);
  }

  resolve(address: string): string {
    return URL.parse(address, this.address)?.href ?? "";
  }

  /** Files often lie on another host, which gets none. */
  private credentialsFor(address: string): Record<string, string> {
    const { authorization } = this;
    return authorization && URL.parse(address, this.address)?.origin === this.address.origin ? { authorization } : {};
  }
}
