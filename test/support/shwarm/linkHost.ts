import { execFileSync, spawnSync } from "node:child_process"
import { once } from "node:events"
import { mkdirSync, readFileSync, writeFileSync } from "node:fs"
import { createServer, globalAgent } from "node:https"
import { dirname, join } from "node:path"
import { buffer } from "node:stream/consumers"
import { afterAll } from "vitest"
import { temporaryFolder } from "../folders.js"
import { sha256 } from "./gate.js"

/** Serves files and git repositories over real TLS on loopback, for one test file. This process trusts it. */
export const startLinkHost = async () => {
  const folder = temporaryFolder()
  const [keyFile, certFile] = [join(folder, "key.pem"), join(folder, "cert.pem")]
  const certificate = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=localhost"
  const names = "subjectAltName=DNS:localhost,IP:127.0.0.1"
  execFileSync("openssl", [...certificate.split(" "), "-addext", names, "-keyout", keyFile, "-out", certFile], {
    stdio: "pipe"
  })
  globalAgent.options.ca = readFileSync(certFile)

  const gitEnv = { PATH: process.env.PATH, HOME: folder, GIT_CONFIG_NOSYSTEM: "1" }
  const serveGit = async (request, response) => {
    const url = new URL(request.url, origin)
    const env = {
      ...gitEnv,
      GIT_PROJECT_ROOT: folder,
      GIT_HTTP_EXPORT_ALL: "1",
      GIT_PROTOCOL: request.headers["git-protocol"],
      REQUEST_METHOD: request.method,
      CONTENT_TYPE: request.headers["content-type"],
      PATH_INFO: url.pathname,
      QUERY_STRING: url.search.slice(1)
    }
    const output = spawnSync("git", ["http-backend"], { env, input: await buffer(request) }).stdout
    const split = output.indexOf("\r\n\r\n")
    const headers = Object.fromEntries(
      output
        .toString("utf8", 0, split)
        .split("\r\n")
        .map((line) => line.split(": "))
    )
    response.writeHead(Number.parseInt(headers.Status ?? "200", 10), headers).end(output.subarray(split + 4))
  }

  const routes = new Map()
  const requests = []
  const server = createServer({ key: readFileSync(keyFile), cert: readFileSync(certFile) }, (request, response) => {
    requests.push(request)
    const handler = request.url.startsWith("/repo") ? serveGit : routes.get(request.url)
    if (handler) handler(request, response)
    else response.writeHead(404).end()
  }).listen(0, "127.0.0.1")
  await once(server, "listening")
  afterAll(() => void server.close().closeAllConnections())
  const origin = `https://127.0.0.1:${server.address().port}`

  let count = 0
  /** The address of a new route. */
  const route = (handler) => {
    routes.set(`/file-${++count}`, handler)
    return `${origin}/file-${count}`
  }
  const file = (content: string | Buffer) => ({
    url: route((_, response) => response.end(content)),
    sha256: sha256(content)
  })

  /** A repository with one commit. A `hidden` one is on no branch, so that a clone does not bring it. */
  const repo = (files: Record<string, string>, { hidden = false } = {}) => {
    const name = `repo-${++count}`
    const cwd = join(folder, name)
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(join(cwd, path)), { recursive: true })
      writeFileSync(join(cwd, path), content, { mode: 0o755 })
    }
    const git = (...args) =>
      execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@example.org", ...args], {
        cwd,
        env: gitEnv,
        stdio: "pipe"
      })
        .toString()
        .trim()
    git("init")
    if (hidden) git("commit", "--allow-empty", "-m", "start")
    git("add", ".")
    git("commit", "-m", "work")
    const commit = git("rev-parse", "HEAD")
    if (hidden) {
      git("update-ref", "refs/pull/1/head", commit)
      git("reset", "--hard", "HEAD~")
    }
    return { repo: `${origin}/${name}`, commit }
  }

  return { origin, requests, route, file, repo, env: { NODE_EXTRA_CA_CERTS: certFile, GIT_SSL_CAINFO: certFile } }
}
