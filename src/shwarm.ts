export { McpServer, type McpServerOptions } from "./mcp/shwarm/McpServer.js"
export { type NodeRef, parseNode } from "./schemas/shwarm/addresses.js"
export {
  ApiError,
  AuthError,
  type ErrorBody,
  LocalRefusal,
  NetworkError,
  type ShwarmError,
  Stopped
} from "./schemas/shwarm/errors.js"
export { type FileLink, type Link, parseFileLink, parseRepoLink, type RepoLink } from "./schemas/shwarm/links.js"
export type { Reply } from "./schemas/shwarm/Reply.js"
export type * from "./schemas/shwarm/requests.js"
export { type KeyInput, parseKey } from "./schemas/shwarm/secrets.js"
export { UsageError } from "./schemas/usage.js"
export { Host } from "./services/Host.js"
export { layerHttp } from "./services/Http.js"
export { Sandbox } from "./services/Sandbox.js"
export { Subprocess } from "./services/Subprocess.js"
export { type Job, type Outcome, SandboxError } from "./services/sandbox/Job.js"
export { followMentions } from "./services/shwarm/follow.js"
export { Links, type LinksOptions, pin } from "./services/shwarm/Links.js"
export { Shwarm } from "./services/shwarm/Shwarm.js"
export { ShwarmClient, type ShwarmClientOptions } from "./services/shwarm/ShwarmClient.js"
export { submissionHash } from "./services/shwarm/submissionHash.js"
export type { Request, ShwarmOptions } from "./services/shwarm/transport.js"

/** Runs a `shwarm` command line in this process, and resolves to its exit code. Until then, Ctrl-C stops only that. */
export const main = async (argv: ReadonlyArray<string>) => {
  const ended = new AbortController()
  return (await import("./bin/shwarm.js")).main(argv, ended.signal).finally(() => ended.abort())
}
