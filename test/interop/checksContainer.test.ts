import { chmodSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { expect, it } from "vitest"
import { initialised } from "../support/chaotic.js"
import { busyboxImage } from "../support/podman.js"

const { image, env, containers } = busyboxImage()

it("runs a ritual's command in a container that sees the checkout, and no network or environment", async () => {
  const { json, run, cwd } = await initialised({ ...env, FLAVOUR: "mint" })
  chmodSync(cwd, 0o755)
  const command = 'echo "$(ls /sys/class/net):$FLAVOUR"; test -f fixed'
  await json(["ritual", "create", "tests", "They pass", "--run", command, "--container", image])
  await json("issue create One")
  expect(await run("issue close APP-1")).toMatchObject({ code: 1, stderr: expect.stringContaining("\nlo:\n") })
  writeFileSync(join(cwd, "fixed"), "")
  expect((await json("issue close APP-1")).status).toBe("done")
  expect(await json("ritual runs tests")).toMatchObject([{ container: image, exit_code: 0 }, { exit_code: 1 }])
  expect(containers()).toEqual([])
})
