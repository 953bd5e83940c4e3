// Plain JavaScript, since the benchmark uses it too.
import { existsSync } from "node:fs"
import { delimiter, join } from "node:path"
import { chromium } from "playwright-core"

/** WORKGATE_TEST_CHROMIUM, else the first Chromium or Chrome on PATH. */
export const chromiumPath =
  process.env.WORKGATE_TEST_CHROMIUM ??
  ["chromium", "chromium-browser", "google-chrome"]
    .flatMap((name) => (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name)))
    .find((path) => existsSync(path))

export const launchChromium = () => {
  if (!chromiumPath) throw new Error("Install Chromium, or name it in WORKGATE_TEST_CHROMIUM.")
  return chromium.launch({
    executablePath: chromiumPath,
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync"
    ]
  })
}
