import { execFileSync, spawnSync } from "node:child_process"
import { mkdirSync, readdirSync, rmSync, statfsSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { expect, onTestFinished, test } from "vitest"
import { makeWorkspace } from "../support/chaotic.js"
import { jsonLines } from "../support/transfer.js"

const canMount = process.platform === "linux" && process.getuid() === 0

test.skipIf(!canMount)(
  "a full or read-only disk gives a clear error and loses nothing (needs root, to mount one)",
  async () => {
    const { start, root } = makeWorkspace()
    const disk = join(root, "disk")
    mkdirSync(disk)
    execFileSync("mount", ["-t", "tmpfs", "-o", "size=4m", "tmpfs", disk])
    onTestFinished(() => void spawnSync("umount", [disk]))
    const json = async (words: string, stdin?: string, env = {}) =>
      (await start(`${words} --json`, { stdin, env }).done).json
    await json(`init --store ${disk}/store.db`)
    await json("issue create Kept")

    const full = { code: "store_error", hint: expect.stringContaining("space") }
    expect(await json("issue create Huge --description -", "word ".repeat(900_000))).toMatchObject(full)
    expect(() => writeFileSync(join(disk, "filler"), Buffer.alloc(5e6))).toThrow("ENOSPC")
    expect(await json("issue create Small")).toMatchObject(full)
    rmSync(join(disk, "filler"))

    // With room left for a small write, but not for a copy of the store or of a large import.
    const large = jsonLines({ title: "Imported", description: "word ".repeat(900_000) })
    expect(await json("import -", large)).toMatchObject(full)
    const noRoom = { error: expect.stringMatching(/no space|full/), hint: expect.stringContaining("space") }
    expect(await json("import -", large, { TMPDIR: disk })).toMatchObject(noRoom)
    writeFileSync(join(disk, "filler"), Buffer.alloc(statfsSync(disk).bavail * statfsSync(disk).bsize - 200_000))
    expect(await json("backup")).toMatchObject(noRoom)
    rmSync(join(disk, "filler"))
    expect(readdirSync(disk).filter((name) => !/^store\.db(-\w+)?$/.test(name))).toEqual([])

    execFileSync("mount", ["-o", "remount,ro", disk])
    expect(await json("issue create Refused")).toMatchObject({
      code: "store_error",
      hint: expect.stringContaining("writable")
    })
    execFileSync("mount", ["-o", "remount,rw", disk])

    expect((await json("issue create Next")).identifier).toBe("APP-2")
    expect((await json("issue list")).map(({ title }) => title)).toEqual(["Next", "Kept"])
  }
)
