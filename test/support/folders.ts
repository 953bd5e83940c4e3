import { mkdtempSync, realpathSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { afterAll } from "vitest"

const made: Array<string> = []

afterAll(() => {
  for (const folder of made.splice(0)) rmSync(folder, { recursive: true, force: true })
})

/** An empty folder that is removed after the file's tests. */
export const temporaryFolder = () => {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "workgate-test-")))
  made.push(folder)
  return folder
}
