import { type ChildProcessWithoutNullStreams, execFileSync, spawn } from "node:child_process"
import { resolve } from "node:path"
import { pipeline, Readable } from "node:stream"

export const builtPath = (program: string) => resolve(import.meta.dirname, `../../dist/${program}.cjs`)

export const codeCache = resolve(import.meta.dirname, "../../node_modules/.cache")

export interface BuiltOptions {
  cwd: string
  /** The whole environment besides PATH, so that no test can reach the developer's own settings. */
  env: Record<string, string | undefined>
  stdin?: string | Iterable<string | Uint8Array>
  /** Caps the writable memory that the process takes beyond a bare Node's. */
  memoryMb?: number
}

/** A newer Node reserves half a gigabyte for code before it runs anything, and the cap counts that. */
const reservedKb = () => {
  const probe = "/VmData:\\s*(\\d+)/.exec(fs.readFileSync('/proc/self/status'))[1]"
  return process.platform === "linux" ? Number(execFileSync(process.execPath, ["-p", probe])) : 0
}

/** V8 does not see the cap, so it is told to collect its garbage well below it. */
const capped = (mb: number) => [
  "sh",
  "-c",
  `ulimit -d ${reservedKb() + mb * 1024} && exec "$0" --max-old-space-size=${mb / 2} "$@"`
]

/** Starts a built command as a real process. */
export const startBuilt = (program: string, args: ReadonlyArray<string>, options: BuiltOptions) => {
  const { cwd, env, stdin = "", memoryMb } = options
  const [command, ...words] = [...(memoryMb ? capped(memoryMb) : []), process.execPath, builtPath(program), ...args]
  const child = spawn(command, words, {
    cwd,
    env: { PATH: process.env.PATH, HOME: cwd, XDG_CACHE_HOME: codeCache, ...env }
  })
  pipeline(Readable.from(stdin), child.stdin, () => {})
  return watchProcess(child)
}

/** Collects what a process prints. */
export const watchProcess = (child: ChildProcessWithoutNullStreams) => {
  const output = { stdout: "", stderr: "" }
  for (const channel of ["stdout", "stderr"] as const) {
    child[channel].setEncoding("utf8").on("data", (text) => {
      output[channel] += text
    })
  }
  const done = new Promise<Finished>((settle) => child.once("close", (code) => settle(finished(code, output))))
  /** Resolves once the channel has shown a match. */
  const shows = (channel: "stdout" | "stderr", pattern: RegExp) =>
    new Promise<RegExpExecArray>((settle, reject) => {
      const look = () => {
        const match = pattern.exec(output[channel])
        if (match) settle(match)
      }
      child[channel].on("data", look)
      done.then(() => reject(new Error(`ended before showing ${pattern}: ${output.stdout}${output.stderr}`)))
      look()
    })
  return { child, done, shows }
}

export const finished = (code: number | null, { stdout, stderr }: { stdout: string; stderr: string }) => ({
  code,
  stdout,
  stderr,
  get json() {
    return JSON.parse(stdout)
  }
})

export type Finished = ReturnType<typeof finished>
