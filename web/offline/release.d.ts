/** Written by the build at the top of the service worker. Paths are relative to the site. */
declare const RELEASE: {
  version: string;
  /** The digest of each file that is stored at once. */
  files: Record<string, string>;
  /** Vendored packages, which are stored when they are first used. */
  optional: string[];
};
