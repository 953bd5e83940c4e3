import { execFileSync } from "node:child_process"
import { copyFileSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { afterAll } from "vitest"
import { temporaryFolder } from "./folders.js"

/** A local image that holds only BusyBox, for one test file. `.ci/containers` installs what this needs. */
export const busyboxImage = () => {
  const folder = temporaryFolder()
  const bin = join(folder, "root/bin")
  mkdirSync(bin, { recursive: true })
  copyFileSync("/bin/busybox", join(bin, "busybox"))
  const applets = execFileSync("/bin/busybox", ["--list"]).toString().trim().split("\n")
  for (const applet of applets.filter((name) => name !== "busybox")) symlinkSync("busybox", join(bin, applet))

  // Podman's default runtime does not start on hybrid cgroups, and its default ulimits can be over a CI machine's.
  const settings =
    '[containers]\ndefault_ulimits = ["nofile=1024:1024", "nproc=1024:1024"]\n[engine]\nruntime = "runc"\n'
  writeFileSync(join(folder, "containers.conf"), settings)
  const { HOME, XDG_RUNTIME_DIR } = process.env
  // A rootless engine keeps its images under HOME.
  const env = { CONTAINERS_CONF: join(folder, "containers.conf"), HOME, XDG_RUNTIME_DIR }
  const podman = (args: Array<string>, input?: Buffer) =>
    execFileSync("podman", args, { env: { PATH: process.env.PATH, ...env }, input, stdio: "pipe" }).toString()

  const image = `localhost/workgate-test-${process.pid}`
  podman(["import", "-", image], execFileSync("tar", ["-C", join(folder, "root"), "-c", "."], { maxBuffer: 2 ** 26 }))
  afterAll(() => void podman(["rmi", "--force", image]))
  return {
    image,
    env,
    containers: () =>
      podman(["ps", "--all", "--quiet", "--filter", `ancestor=${image}`])
        .split("\n")
        .filter(Boolean)
  }
}
