import { lchownSync, statSync } from "node:fs"
import { posix } from "node:path"
import * as Effect from "effect/Effect"
import { attempt } from "../../schemas/attempt.js"
import { uuid } from "../../schemas/uuid.js"
import { cleanUpWithin } from "../cleanUp.js"
import { Host } from "../Host.js"
import { Subprocess } from "../Subprocess.js"
import { walk } from "./folders.js"
import { type Container, imagePattern, type Job, mountPoint, type Observer, SandboxError } from "./Job.js"

const engineVariables = [
  ...["PATH", "HOME", "USER", "LOGNAME", "LANG", "TMPDIR", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME", "XDG_DATA_HOME"],
  ...["CONTAINER_HOST", "CONTAINERS_CONF", "DOCKER_HOST", "DOCKER_CONTEXT", "DOCKER_CONFIG"]
]

const confinement = [
  ...["--network=none", "--cap-drop=ALL", "--security-opt=no-new-privileges", "--read-only"],
  ...["--cpus=2", "--memory=4g", "--pids-limit=256", "--tmpfs", "/tmp:rw,size=1g"]
]

const nobody = { uid: 65534, gid: 65534 }

/**
 * An engine's exit code cannot tell its own failure from the command's. So the command's output all goes to stdout,
 * and this script says on stderr that it started and how it ended. Its `timeout` matters only if this process dies.
 */
const supervisor = (job: Job, container: Container, mark: string) =>
  [
    `[ ${container.ownsFolder ? "-w" : "-r"} . ] || { echo "the container's user cannot use ${mountPoint}" >&2; exit 1; }`,
    `echo "${mark} started" >&2`,
    `$(command -v timeout >/dev/null && echo timeout -s KILL ${Math.ceil(job.timeLimitSeconds) + 60}) "$@" 2>&1`,
    `echo "${mark} exit $?" >&2`
  ].join("\n")

/** The caller, unless that is root: then the folder's owner, or nobody. */
const chooseUser = ({ folder }: Job, { ownsFolder }: Container) =>
  attempt("prepare", folder, () => {
    const caller = { uid: process.getuid?.() ?? nobody.uid, gid: process.getgid?.() ?? nobody.gid }
    if (caller.uid !== 0) return { ...caller, isCaller: true }
    const owner = statSync(folder)
    if (owner.uid !== 0) return { uid: owner.uid, gid: owner.gid || nobody.gid, isCaller: false }
    if (ownsFolder) walk(folder, (path) => lchownSync(path, nobody.uid, nobody.gid))
    return { ...nobody, isCaller: false }
  })

export const inContainer = Effect.fnUntraced(function* (job: Job, container: Container, observer: Observer) {
  const { engine, image } = container
  if (!imagePattern.test(image)) return yield* new SandboxError({ message: `"${image}" is not an image's name.` })
  const host = yield* Host
  const subprocess = yield* Subprocess
  const env = Object.fromEntries(engineVariables.map((name) => [name, host.env[name]]))
  const name = `${container.namePrefix}-${uuid().slice(-12)}`
  const user = yield* chooseUser(job, container)
  const args = [
    ...["run", "--rm", "--name", name, ...confinement, "--user", `${user.uid}:${user.gid}`],
    // The engine would keep its own copy of the output on disk, without a bound.
    "--log-driver=none",
    // Podman has this mode only when it is rootless.
    ...(engine === "podman" && user.isCaller ? ["--userns=keep-id"] : []),
    ...Object.entries(job.env ?? {}).flatMap(([key, value]) =>
      value === undefined ? [] : ["--env", `${key}=${value}`]
    ),
    ...["-v", `${job.folder}:${mountPoint}:rw`, "-w", posix.join(mountPoint, job.subfolder ?? "")],
    ...[image, "sh", "-c", supervisor(job, container, name), "sh", ...job.command]
  ]

  let remarks = ""
  const onOutput = (chunk: Uint8Array, channel: "stdout" | "stderr") => {
    if (channel === "stdout") return observer.output(chunk)
    remarks = remarks.slice(-4000) + Buffer.from(chunk).toString()
    if (remarks.includes(`${name} started\n`)) observer.started()
  }
  const tell = (...args: ReadonlyArray<string>) =>
    cleanUpWithin("30 seconds", subprocess.run({ command: engine, args, env }))
  const remove = Effect.zipRight(tell("kill", name), tell("rm", "--force", name))

  const engineExit = yield* Effect.onInterrupt(subprocess.run({ command: engine, args, env, onOutput }), () => remove)
  const reported = [...remarks.matchAll(new RegExp(`${name} exit (\\d+)\n`, "g"))].at(-1)?.[1]
  if (reported !== undefined && engineExit === 0) return Number(reported)
  yield* remove
  const said = remarks
    .split("\n")
    .filter((line) => line.trim() !== "" && !line.startsWith(name))
    .at(-1)
  return yield* new SandboxError({
    message: `${engine} failed with exit ${engineExit}${said ? `: ${said}` : "."}`,
    hint: `Check that this works: ${engine} run --rm ${image} sh -c true`
  })
})
